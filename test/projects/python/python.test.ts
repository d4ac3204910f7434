import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { run, turnsOf, unattended } from "../../support/loop";
import { useInstalledCli } from "../../support/pack";
import { feature, shop } from "../../support/project";

const COUNT = "def count(items):\n    return len(items)\n";
const BROKEN = "def count(items):\n    return -1\n";
const MAIN = 'from shop.cart import count\n\n\ndef main():\n    print("count", count([1, 2]))\n';
const PYPROJECT = `[build-system]
requires = ["setuptools"]
build-backend = "setuptools.build_meta"

[project]
name = "shop"
version = "1.0"

[project.scripts]
shop = "shop.cli:main"
`;
const SETUP = `from setuptools import setup

setup(name="shop", packages=["shop"], package_dir={"": "src"}, entry_points={"console_scripts": ["shop=shop.cli:main"]})
`;
const pytestFile = (module, name, claim) =>
  `from shop.${module} import ${name}\n\n\ndef test_${name}():\n    assert ${claim}\n`;
const sources = (folder) => ({
  ".gitignore": ".venv/\nvenv/\n*.egg-info/\n__pycache__/\n",
  [`${folder}/__init__.py`]: "",
  [`${folder}/cart.py`]: COUNT,
  [`${folder}/cli.py`]: MAIN,
  "tests/test_cart.py": pytestFile("cart", "count", "count([1, 2]) == 2"),
});
const SRC_LAYOUT = { ...sources("src/shop"), "pyproject.toml": PYPROJECT };
/** No index, and the build tools are Debian's. For pip, "0" turns this setting on. */
const OFFLINE = { PIP_NO_INDEX: "1", PIP_NO_BUILD_ISOLATION: "0", PIP_DISABLE_PIP_VERSION_CHECK: "1" };

async function sh(box, command) {
  const { code, output } = await box.start("sh", ["-c", command]);
  expect(code, output).toBe(0);
  return output;
}

/** Makes the user's venv, and installs the project into it as editable. */
async function install(box, venv = ".venv") {
  Object.assign(box.env, OFFLINE);
  box.link("python3", "/usr/bin/python3");
  await sh(box, `python3 -m venv --system-site-packages '${venv}' && '${venv}/bin/pip' install -e .`);
  // pip leaves Debian's pytest where it is, so its script is written as pip would have.
  const script = `#!${box.path(venv)}/bin/python3\nimport sys, pytest\nsys.exit(pytest.console_main())\n`;
  box.write({ [`${venv}/bin/pytest`]: script });
}

/** Every name under a folder, with its bytes or the target of its link. */
function contents(folder) {
  return fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const file = path.join(folder, entry.name);
    if (entry.isDirectory()) return [file, ...contents(file)];
    const bytes = entry.isFile() ? fs.readFileSync(file) : fs.readlinkSync(file);
    return `${file} ${createHash("sha256").update(bytes).digest("hex")}`;
  });
}

async function worktreeOf(box) {
  box.git("worktree", "add", "-q", "-b", "mine", "../my tree");
  const tree = box.at("../my tree");
  await tree.ok("next");
  return tree;
}

test("two workers are judged on their own code, and leave the user's venv as it was", async () => {
  const work = (name, body, claim) => ({
    [`src/shop/${name}.py`]: `def ${name}(prices):\n    return ${body}\n`,
    [`tests/test_${name}.py`]: pytestFile(name, name, claim),
  });
  const reinstall = 'pip install -e . && python -c "import shop, os; assert shop.__file__.startswith(os.getcwd())"';
  const box = await unattended({
    files: SRC_LAYOUT,
    checks: { test: "pytest" },
    features: ["total", "dearest", "wreck"],
    turns: {
      total: [
        { write: work("total", "sum(prices)", "total([2, 3]) == 5"), shell: `${reinstall} && touch "$HOME/done"` },
      ],
      dearest: [{ write: work("dearest", "max(prices)", "dearest([2, 3]) == 3") }],
      wreck: [{ write: { "src/shop/cart.py": BROKEN } }],
    },
  });
  await install(await useInstalledCli(box));
  const before = contents(box.path(".venv"));
  expect(box.read("ai/init.sh")).toContain("pip install -e .");

  const { endings, output } = await run(box, "--parallel", "2");

  expect([box.status("total"), box.status("dearest")], output).toEqual(["passing", "passing"]);
  expect(box.status("wreck")).not.toBe("passing");
  expect(JSON.stringify(endings.wreck)).toContain("failed with exit 1");
  expect(turnsOf(box).findLast((turn) => turn.feature === "wreck").prompt).toContain("assert -1 == 2");
  expect(new Set(turnsOf(box).map(({ cwd }) => cwd)).size).toBe(2);
  expect(box.exists(path.join(box.home, "done"))).toBe(true);
  expect(box.read("src/shop/cart.py")).toBe(COUNT);
  expect(box.git("status", "--porcelain")).toBe("");
  expect(contents(box.path(".venv"))).toEqual(before);
  expect(await sh(box, ".venv/bin/pytest")).toContain("3 passed");
  await box.ok("verify");
});

describe.each([
  ["a path file", SRC_LAYOUT, "src/shop", ".venv", /^__editable__.*\.pth$/],
  [
    "an import hook",
    {
      ...sources("code"),
      "pyproject.toml": `${PYPROJECT}\n[tool.setuptools]\npackages = ["shop"]\npackage-dir = { shop = "code" }\n`,
    },
    "code",
    "venv",
    /^__editable__.*finder\.py$/,
  ],
  [
    "an egg link in an activated venv",
    { ...sources("src/shop"), "setup.py": SETUP },
    "src/shop",
    "../env",
    /\.egg-link$/,
  ],
])("installed by %s", (_, files, folder, venv, pointer) => {
  test("a user's worktree and its scratch copy load their own code", async () => {
    const features = [feature("cart.total")];
    const box = await shop({ files, features, checks: { test: "shop | grep 'count 2' && pytest" }, claim: false });
    await install(box, venv);
    if (venv === "../env") box.env.VIRTUAL_ENV = box.path(venv);
    const before = contents(box.path(venv));
    expect(before.some((line) => pointer.test(path.basename(line.split(" ")[0])))).toBe(true);
    const tree = await worktreeOf(box);

    const broken = await tree.write({ [`${folder}/cart.py`]: BROKEN }).foreman("done");
    expect(broken.code, broken.output).toBe(1);
    expect(broken.output).toContain("failed with exit 1");

    // The edited test hides a change of behaviour, which only the replay can find.
    tree.write({
      [`${folder}/cart.py`]: "def count(items):\n    return len(items) + 18\n",
      "tests/test_cart.py": pytestFile("cart", "count", "count([1, 2]) == 20"),
    });
    const hidden = await tree.foreman("done");
    expect(hidden.code, hidden.output).toBe(1);
    expect(hidden.output).toContain("assert 20 == 2");

    await tree
      .write({
        [`${folder}/cart.py`]: `${COUNT}\n\ndef total(prices):\n    return sum(prices)\n`,
        "tests/test_cart.py": files["tests/test_cart.py"],
        "tests/test_total.py": pytestFile("cart", "total", "total([2, 3]) == 5"),
      })
      .ok("done");
    expect(contents(box.path(venv))).toEqual(before);
  });
});

test("a check that names a linked venv cannot be verified", async () => {
  const box = await shop({ files: SRC_LAYOUT, checks: { test: ".venv/bin/pytest" }, claim: false });
  await install(box);
  const tree = await worktreeOf(box);
  fs.symlinkSync(box.path(".venv"), tree.path(".venv"));
  const { code, output } = await tree.write({ "src/shop/cart.py": BROKEN }).foreman("check");
  expect(code, output).toBe(3);
  expect(output).toContain("Name the program without its folder");
});

test("with no venv, a worktree neither trusts nor changes the user's Python", async () => {
  const box = await unattended({ files: SRC_LAYOUT, checks: { test: "python3 -m pytest" } });
  Object.assign(box.link("python3", "/usr/bin/python3").env, OFFLINE, {
    PIP_USER: "1",
    PIP_BREAK_SYSTEM_PACKAGES: "1",
  });
  await sh(box, "python3 -m pip install -e .");
  const before = contents(path.join(box.home, ".local"));

  const parallel = await run(box, "--parallel", "2");
  expect(parallel.code, parallel.output).toBe(3);
  expect(parallel.output).toContain("may not install into your own Python");

  const { code, output } = await (await worktreeOf(box)).write({ "src/shop/cart.py": BROKEN }).foreman("check");
  expect(code, output).toBe(3);
  expect(output).toContain("Give the project a venv");
  expect(contents(path.join(box.home, ".local"))).toEqual(before);
});
