export const JS = `const assert = require("node:assert");
const { test, describe } = require("node:test");
const cart = require("../src/cart");

describe("cart", () => {
  test("adds prices", (t) => {
    assert.equal(cart.total([20, 35]), 55);
    assert.equal(cart.total([7]), 7);
  });
  test("takes off a tenth", () => {
    assert.equal(cart.discount(200, "TEN"), 180);
  });
});
`;

export const PY = `import pytest
from shop import cart


class TestCart:
    def test_total(self):
        """Adds the prices."""
        assert cart.total([20, 35]) == 55


def test_discount():
    assert cart.discount(200, "TEN") == 180
`;

export const GO = `package cart

import "testing"

func TestTotal(t *testing.T) {
	if got := Total(20, 35); got != 55 {
		t.Errorf("got %d", got)
	}
}

func TestDiscount(t *testing.T) {
	t.Run("a tenth", func(t *testing.T) {
		if Discount(200, "TEN") != 180 {
			t.Fatal("wrong")
		}
	})
}
`;

export const RUST = `pub fn total<'a>(prices: &'a [u32]) -> u32 { prices.iter().sum() }

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn adds_prices() {
        assert_eq!(total(&[20, 35]), 55);
    }
}
`;

export const JAVA = `package shop;

class CartTest {
  @Test
  void addsPrices() throws Exception {
    assertEquals(55, Cart.total(20, 35));
  }
}
`;

export const PATHS = {
  js: "test/cart.test.js",
  py: "tests/test_cart.py",
  go: "cart/cart_test.go",
  rs: "src/lib.rs",
  java: "src/test/java/shop/CartTest.java",
};

export const FILES = {
  [PATHS.js]: JS,
  [PATHS.py]: PY,
  [PATHS.go]: GO,
  [PATHS.rs]: RUST,
  [PATHS.java]: JAVA,
  "src/cart.js":
    "exports.total = (prices) => {\n  return sum(prices);\n};\nexports.discount = (n, code) => off(n, code);\n",
  "shop/cart.py": "def total(prices):\n    return sum(prices)\n",
  "src/pay.rs": "pub fn pay() {}\n#[cfg(test)]\nmod tests;\n",
  "test/cli.bats": "@test 'runs' { run shop; }\n",
};
