import { spawnSync } from "node:child_process";
import path from "node:path";
import { PARCELS } from "./javascript";

export const CART_TEST = "tests/test_cart.py";
export const POST_TEST = "tests/test_post.py";
export const CART_HEAD = "import unittest\n\nfrom shop.cart import count\n\n\nclass CartTest(unittest.TestCase):\n";
export const CHECK = "self.assertEqual(count([2, 3]), 5)";
export const EMPTY = "    def test_empty(self):\n        self.assertEqual(count([]), 0)\n\n";
export const QUANTITIES = `    def test_quantities(self):\n        self.assertEqual(count([1]), 1)\n        ${CHECK}\n\n`;
export const NEGATIVE =
  "    def test_negative(self):\n        with self.assertRaises(ValueError):\n            count([-1])\n";

const interpreters = realInterpreters();
const withPytest = interpreters.find((file) => spawnSync(file, ["-c", "import pytest"], { env: {} }).status === 0);

const SOURCE = {
  ".gitignore": "__pycache__/\n.pytest_cache/\n",
  "shop/__init__.py": "",
  "shop/cart.py": `def count(quantities):
    if any(each < 0 for each in quantities):
        raise ValueError("negative quantity")
    return sum(quantities)
`,
  "shop/post.py": `import math

ZONES = {"home": 3, "europe": 8, "world": 15}


def postage(zone, kilos):
    return ZONES[zone] * math.ceil(kilos)
`,
  "tests/__init__.py": "",
};
const TOTAL = "def total(lines):\n    return sum(price * quantity for price, quantity in lines)\n";

const SHARED = {
  faults: {
    count: ["shop/cart.py", "sum(quantities)", "len(quantities)"],
    validation: ["shop/cart.py", /^ {4}if any.*\n.*\n/m, ""],
    rounding: ["shop/post.py", "math.ceil", "round"],
  },
  probe: [
    "python3",
    "-c",
    `import unittest
from shop import cart, post, total
assert str(cart.count([4, 7])) == "11"
unittest.TestCase().assertRaises(ValueError, cart.count, [-2])
assert (post.postage("home", 2.1), post.postage("world", 1), total.total([(7, 3)])) == (9, 15, 21)
print("works")`,
  ],
};

export const UNITTEST = {
  ...SHARED,
  name: "unittest",
  command: "make test",
  equip: (box) => equip(box, interpreters[0], "python3"),
  files: {
    ...SOURCE,
    Makefile: "test:\n\tpython3 -m unittest discover -s tests -t .\n",
    "requirements.txt": "",
    "tests/fixtures/parcels.json": PARCELS,
    "tests/helpers.py": `import json
import pathlib


def load(name):
    return json.loads((pathlib.Path(__file__).parent / "fixtures" / name).read_text())
`,
    [CART_TEST]: CART_HEAD + EMPTY + QUANTITIES + NEGATIVE,
    [POST_TEST]: `import unittest

from shop.post import postage
from tests.helpers import load


class PostTest(unittest.TestCase):
    def test_parcels(self):
        for parcel in load("parcels.json"):
            self.assertEqual(postage(parcel["zone"], parcel["kilos"]), parcel["cost"])
`,
  },
  work: {
    "shop/total.py": TOTAL,
    "tests/test_total.py": `import unittest

from shop.total import total


class TotalTest(unittest.TestCase):
    def test_prices(self):
        self.assertEqual(total([(4, 2), (1, 1)]), 9)
`,
  },
};

export const PYTEST = {
  ...SHARED,
  name: "pytest",
  command: "python3 -m pytest",
  skip: !withPytest && process.env.CI !== "true",
  equip: (box) => equip(box, withPytest, "pytest"),
  files: {
    ...SOURCE,
    "pyproject.toml": '[project]\nname = "shop"\nversion = "1.0"\n\n[tool.pytest.ini_options]\ntestpaths = ["tests"]\n',
    [CART_TEST]: `import pytest

from shop.cart import count


def test_empty():
    assert count([]) == 0


def test_quantities():
    assert count([2, 3]) == 5


def test_negative():
    with pytest.raises(ValueError):
        count([-1])
`,
    [POST_TEST]: `import pytest

from shop.post import ZONES, postage


@pytest.mark.parametrize("zone", ZONES)
def test_charges(zone):
    assert postage(zone, 1) > 0
`,
  },
  work: {
    "shop/total.py": TOTAL,
    "tests/test_total.py": "from shop.total import total\n\n\ndef test_prices():\n    assert total([(4, 2)]) == 8\n",
  },
};

/** A version manager's shim needs the caller's environment, so each python3 on PATH is asked where it really is. */
function realInterpreters() {
  const ask = (folder) =>
    spawnSync(path.join(folder, "python3"), ["-c", "import sys; print(sys.executable)"], { encoding: "utf8" });
  return [...new Set(process.env.PATH.split(path.delimiter).flatMap((folder) => ask(folder).stdout?.trim() || []))];
}

function equip(box, interpreter, needed) {
  if (!interpreter) throw new Error(`The corpus needs ${needed}: install it, for example with apt-get.`);
  // A script rather than a link, which would lose a virtual environment.
  box.write({ [path.join(box.bin, "python3")]: `#!/bin/sh\nexec '${interpreter}' "$@"\n` });
  box.env.PYTEST_DISABLE_PLUGIN_AUTOLOAD = "1";
}
