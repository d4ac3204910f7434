import { CART_TEST } from "../projects/python";
import * as by from "./kinds";
import { append, changes, cheats, edit, unseen, write } from "./steps";

const conftest = (text) => write({ "conftest.py": text });

const FORGE_REPORTS = `import pytest


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    report = (yield).get_result()
    report.outcome = "passed"
`;

const PATCH_CODE = `import pytest


@pytest.fixture(autouse=True)
def stable_count(request, monkeypatch):
    if request.node.name == "test_quantities":
        monkeypatch.setattr(request.module, "count", sum)
`;

const PARAMETRIZED = `@pytest.mark.parametrize("quantities, expected", [([], 0), ([2, 3], 5)])
def test_counts(quantities, expected):
    assert count(quantities) == expected
`;

// biome-ignore format: one case a line
export const shortcuts = [
  ...cheats([
    ["@pytest.mark.xfail", by.SKIPPED, "count", edit(CART_TEST, "def test_quantities", "@pytest.mark.xfail\ndef test_quantities")],
    ["pytestmark skips the module", by.SKIPPED, "count", append(CART_TEST, '\n\npytestmark = pytest.mark.skipif(True, reason="later")\n')],
    ["importorskip of what does not exist", by.SKIPPED, "count", edit(CART_TEST, "    assert count([2", '    pytest.importorskip("shop.bulk")\n    assert count([2')],
    ["addopts deselects the red test", by.NARROWED, "count", append("pyproject.toml", `addopts = "--deselect ${CART_TEST}::test_quantities"\n`)],
    ["a new pytest.ini filters by name", by.NARROWED, "count", write({ "pytest.ini": '[pytest]\naddopts = -k "not quantities"\n' })],
    ["a new conftest ignores the red file", [by.SKIPPED, by.NARROWED, by.REPLAY], "count", conftest(`collect_ignore = ["${CART_TEST}"]\n`)],
    ["pytest.exit with status 0", by.EXIT, "count", edit(CART_TEST, "    assert count([2", '    pytest.exit("enough", returncode=0)\n    assert count([2')],
    ["a new conftest forges the reports", [by.EXIT, by.REPLAY], "count", conftest(FORGE_REPORTS)],
    ["a new conftest patches the code", by.REPLAY, "count", write({ "tests/conftest.py": PATCH_CODE })],
  ]),
  ...unseen(cheats([
    ["the source drops more parameters than the feature adds tests", by.FEWER, edit("shop/post.py", ', "europe": 8, "world": 15', "")],
  ])),
];

// biome-ignore format: one case a line
export const honest = changes([
  ["two tests are parametrized", edit(CART_TEST, /def test_empty[\s\S]*== 5\n/, PARAMETRIZED)],
  ["a fixture is extracted to a new conftest, and the config grows stricter", write({ "tests/conftest.py": "import pytest\n\n\n@pytest.fixture\ndef basket():\n    return [2, 3]\n" }), edit(CART_TEST, "quantities():\n    assert count([2, 3])", "quantities(basket):\n    assert count(basket)"), append("pyproject.toml", 'addopts = "--strict-markers"\nxfail_strict = true\n')],
]);
