const assert = require("node:assert/strict");
const { test } = require("node:test");
const { count } = require("../src/count");

test("counts every unit in the cart", () => {
  assert.equal(count([{ quantity: 2 }, { quantity: 1 }]), 3);
});
