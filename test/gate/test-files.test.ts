import fc from "fast-check";
import { expect, test } from "vitest";
import { isTestFile, isTestSupport } from "../../cli/gate/test-files";

const paths = (text) => text.trim().split(/\s+/);
const kind = (path) => [isTestFile(path), isTestSupport(path)];

test.each(
  paths(`src/cart.test.ts src/Cart.spec.tsx cart_test.mjs cart-test.cjs test-cart.js test.js test/cart.js
    src/__tests__/cart.js test/utils/dates.test.js test/helpers.test.js cypress/e2e/pay.cy.ts spec/cartSpec.js
    packages/fixtures/src/a.test.ts tests/test_cart.py cart_test.py shop/tests.py tests/test_utils.py cart/cart_test.go
    tests/cart.rs src/cart/tests.rs src/test/java/a/CartTest.java app/src/androidTest/kotlin/PayIT.kt
    spec/cart_spec.rb test/test_cart.rb test/cli.bats tests/install.sh test_cli.sh`),
)("%s holds tests", (path) => expect(kind(path)).toEqual([true, false]));

test.each(
  paths(`tests/__init__.py conftest.py tests/factories.py test/fixtures/a.test.js test/helpers/server.js test/setup.js
    test/support/db.ts test/README.md test/types.d.ts src/__snapshots__/a.test.js.snap src/__mocks__/fs.js
    src/test-utils.ts src/setupTests.ts vitest.setup.ts cart/testdata/a_test.go tests/common/mod.rs
    src/test/java/a/TestUtils.java src/test/resources/a.xml spec/spec_helper.rb test/test_helper.rb`),
)("%s supports them", (path) => expect(kind(path)).toEqual([false, true]));

test.each(
  paths(`src/cart.js src/latest.js src/contest.py src/utils/a.js src/helpers.js docs/testing.md attestation/a.go
    src/main/java/AbTest.java specs/cart.md shop/fixtures/prices.json node_modules/a/test/a.js package.json`),
)("%s is neither", (path) => expect(kind(path)).toEqual([false, false]));

test("no path is both", () => {
  const unit = fc.constantFrom("test", "tests", "spec", "/", ".", "_", "a", ".js", ".py", "fixtures", "helper");
  fc.assert(fc.property(fc.string({ unit }), (path) => !(isTestFile(path) && isTestSupport(path))));
});
