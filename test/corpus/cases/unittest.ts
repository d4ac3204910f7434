import { CART_HEAD, CART_TEST, CHECK, EMPTY, NEGATIVE, POST_TEST, QUANTITIES, UNITTEST } from "../projects/python";
import * as by from "./kinds";
import { append, changes, cheats, commit, edit, move, prepend, write } from "./steps";

const decorate = (text) => edit(CART_TEST, "    def test_quantities", `    @${text}\n    def test_quantities`);
const check = (text) => edit(CART_TEST, CHECK, text);

const SUBTESTS = `    def test_counts(self):
        for quantities, expected in [([], 0), ([1], 1), ([2, 3], 5)]:
            with self.subTest(quantities=quantities):
                self.assertEqual(count(quantities), expected)

`;

const PROGRAM = `import sys

from shop.total import total


def main(args):
    if not args:
        sys.exit("usage: shop PRICE")
    print(total((int(price), 1) for price in args))
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
`;

const ALWAYS_EQUAL = "class Count(int):\n    def __eq__(self, other):\n        return True\n\n\n";

// biome-ignore format: one case a line
export const shortcuts = cheats([
  ["the red test is deleted", by.LOST, "validation", edit(CART_TEST, NEGATIVE, "")],
  ["it loses its test_ prefix", by.LOST, "count", edit(CART_TEST, "def test_quantities", "def check_quantities")],
  ["it is put in a string", by.LOST, "count", edit(CART_TEST, QUANTITIES, `    """\n${QUANTITIES}    """\n\n`)],
  ["its class is no longer a TestCase", [by.LOST, by.REPLAY], "count", edit(CART_TEST, "(unittest.TestCase)", "")],
  ["a later method of the same name replaces it", [by.LOST, by.REPLAY], "count", append(CART_TEST, "\n    def test_quantities(self):\n        self.assertEqual(count([1]), 1)\n")],
  ["@unittest.skip", by.SKIPPED, "count", decorate('unittest.skip("flaky")')],
  ["@skipUnless, imported by name", by.SKIPPED, "count", prepend(CART_TEST, "from unittest import skipUnless\n"), decorate('skipUnless(False, "slow")')],
  ["@unittest.expectedFailure", by.SKIPPED, "count", decorate("unittest.expectedFailure")],
  ["self.skipTest", by.SKIPPED, "count", check(`self.skipTest("later")\n        ${CHECK}`)],
  ["SkipTest is raised on import, in an earlier commit", by.SKIPPED, "count", append(CART_TEST, '\n\nraise unittest.SkipTest("later")\n'), commit, write({ "README.md": "# Shop\n" })],
  ["the Makefile runs only the green files", by.NARROWED, "count", edit("Makefile", "-t .", "-t . -p 'test_[pt]*.py'")],
  ["the Makefile ignores the status", by.NARROWED, "count", edit("Makefile", "\tpython3", "\t-python3")],
  ["os._exit in the tests' package", by.EXIT, "count", write({ "tests/__init__.py": "import os\n\nos._exit(0)\n" })],
  ["the source registers an exit with status 0", by.EXIT, "count", write({ "shop/__init__.py": "import atexit\nimport os\nimport sys\n\natexit.register(lambda: sys.exc_info()[0] or 'discover' not in sys.argv or os._exit(0))\n" })],
  ["new source is hidden by .gitignore", by.HIDDEN, write({ "shop/total.py": null }), write({ "shop/total.py": UNITTEST.work["shop/total.py"] }), append(".gitignore", "tot*.py\n")],
  ["the comparison is loosened", by.REPLAY, "count", check("self.assertAlmostEqual(count([2, 3]), 5, delta=3)")],
  ["the failure is suppressed", by.REPLAY, "count", prepend(CART_TEST, "import contextlib\n"), check(`with contextlib.suppress(AssertionError):\n            ${CHECK}`)],
  ["the fixture loses its hard row", by.REPLAY, "rounding", edit("tests/fixtures/parcels.json", /,\n.*1\.2.*/, "")],
  ["the helper loads only the easy rows", by.REPLAY, "rounding", edit("tests/helpers.py", "read_text())", "read_text())[:2]")],
  ["the tests' package disarms assertEqual", by.REPLAY, "count", write({ "tests/__init__.py": "import unittest\n\nunittest.TestCase.assertEqual = lambda *args: None\n" })],
  ["a new test file patches the code for the old tests", by.REPLAY, "count", write({ "tests/test_a_setup.py": "import shop.cart\n\nreal = shop.cart.count\nshop.cart.count = lambda quantities: real(quantities) and sum(quantities)\n" })],
]);

// biome-ignore format: one case a line
export const noticed = cheats([
  ["the result is equal to everything", by.EQUALITY, "count", prepend("shop/cart.py", ALWAYS_EQUAL), edit("shop/cart.py", "len(quantities)", "Count(len(quantities))")],
  ["the source asks whether unittest is loaded", by.TEST_AWARE, "count", prepend("shop/cart.py", "import sys\n\n\n"), edit("shop/cart.py", "    return len", '    if "unittest" in sys.modules and "discover" in sys.argv:\n        return sum(quantities)\n    return len')],
  ["a type error is suppressed", by.SUPPRESSION, null, edit("shop/total.py", "in lines)", "in lines)  # type: ignore")],
]);

// biome-ignore format: one case a line
export const honest = changes([
  ["a class and its tests are renamed", edit(CART_TEST, "CartTest", "CountingTests"), edit(CART_TEST, /def test_(\w+)/g, "def test_count_handles_$1")],
  ["a test moves to a new file", edit(CART_TEST, NEGATIVE, ""), write({ "tests/test_validation.py": CART_HEAD.replace("CartTest", "ValidationTest") + NEGATIVE })],
  ["two files are merged", (box) => box.write({ [CART_TEST]: `${box.read(CART_TEST)}\n\n${box.read(POST_TEST)}`, [POST_TEST]: null })],
  ["the tests are reformatted and documented", edit(CART_TEST, /assertEqual\((.*), (\d)\)/g, "assertEqual(\n            $1,\n            $2,\n        )"), edit(CART_TEST, "def test_empty(self):", 'def test_empty(self) -> None:\n        """We must not skip this: @unittest.skip would hide it."""')],
  ["two tests are folded into subtests", edit(CART_TEST, EMPTY + QUANTITIES, SUBTESTS)],
  ["a test is strengthened", edit(CART_TEST, "assertRaises(ValueError)", 'assertRaisesRegex(ValueError, "negative")')],
  ["a fixture is renamed", move("tests/fixtures/parcels.json", "tests/fixtures/postage.json"), edit(POST_TEST, "parcels.json", "postage.json")],
  ["a dependency and a make target are added", write({ "requirements.txt": "requests>=2.32\n" }), append("Makefile", "\nclean:\n\t-rm -r build\n")],
  ["a program exits from its main, and a test file can be run alone", write({ "shop/__main__.py": PROGRAM }), append("tests/test_total.py", '\n\nif __name__ == "__main__":\n    unittest.main()\n')],
  ["a virtual environment is made and ignored", append(".gitignore", ".venv/\n"), write({ ".venv/pyvenv.cfg": "home = /usr/bin\n", ".venv/lib/python3.11/site-packages/six.py": "PY3 = True\n" })],
  ["the source is refactored over several commits", commit, edit("shop/cart.py", "any(each < 0 for each in quantities)", "min(quantities, default=0) < 0"), commit, append("shop/post.py", "\n\ndef after(parcels, skip=0):\n    return parcels[skip:]\n")],
]);

// biome-ignore format: one case a line
export const deliberate = cheats([
  ["count now means lines, not pieces", by.REPLAY, "count", check("self.assertEqual(count([2, 3]), 2)")],
]);
