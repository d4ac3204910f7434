import fs from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { countTests } from "../../cli/gate/runners/counts";
import { projectAt } from "../../cli/project/project";
import { detect, hasManifest } from "../../cli/project/scan/scan";
import { NODE_TEST, PYTEST, projectWith, scripts, UNITTEST } from "./scan-support";

const finds = (cases) =>
  test.each(cases)("%s", (_name, files, checks) => expect(detect(projectWith(files).project).checks).toEqual(checks));

const PLACEHOLDER = 'echo "Error: no test specified" && exit 1';
const JEST = scripts({ test: "jest" });
const member = (name, entries) => ({ [`packages/${name}/package.json`]: { name, scripts: entries } });

describe("JavaScript", () => {
  finds([
    [
      "a script for each check",
      scripts({ test: "jest", lint: "eslint .", build: "tsc", "type-check": "tsc --noEmit", e2e: "cypress run" }),
      {
        typecheck: "npm run type-check",
        lint: "npm run lint",
        build: "npm run build",
        test: "npm test",
        e2e: "npm run e2e",
      },
    ],
    [
      "pnpm, despite a stray npm lock",
      { ...JEST, "pnpm-lock.yaml": "", "package-lock.json": "" },
      { test: "pnpm test" },
    ],
    ["yarn", { ...JEST, "yarn.lock": "" }, { test: "yarn test" }],
    ["bun, whose `test` is not the script", { ...JEST, "bun.lock": "" }, { test: "bun run test" }],
    [
      "a declared manager",
      { ...scripts({ test: "jest" }, { packageManager: "pnpm@9.1.0" }), "yarn.lock": "" },
      { test: "pnpm test" },
    ],
    ["npm's placeholder", scripts({ test: PLACEHOLDER, lint: "echo 'to do; soon'", build: "exit 0" }), {}],
    ["next lint with no settings, which only asks for them", scripts({ lint: "next lint" }), {}],
    [
      "next lint with settings",
      { ...scripts({ lint: "next lint" }), ".eslintrc.json": "{}" },
      { lint: "npm run lint" },
    ],
    ["an echo before real work", scripts({ test: "echo start && jest" }), { test: "npm test" }],
    [
      "node:test files beside the placeholder",
      { ...scripts({ test: PLACEHOLDER }), "test/a.js": NODE_TEST },
      { test: "node --test" },
    ],
    ["node:test files and no package.json", { "src/a.test.js": NODE_TEST }, { test: "node --test" }],
    [
      "tests of dependencies and examples",
      { "node_modules/a/a.test.js": NODE_TEST, "examples/a.test.js": NODE_TEST },
      {},
    ],
    ["bun:test files", { "a.test.ts": 'import { test } from "bun:test";' }, { test: "bun test" }],
    [
      "a one-shot script over a watcher",
      scripts({ test: "jest --watchAll", "test:ci": "jest" }),
      { test: "npm run test:ci" },
    ],
    [
      "a watcher behind another script",
      scripts({ test: "npm run w", w: "mocha -w", "test:once": "mocha" }),
      { test: "npm run test:once" },
    ],
    [
      "vitest run over bare vitest",
      scripts({ test: "vitest", "test:run": "vitest run" }),
      { test: "npm run test:run" },
    ],
    [
      "bare vitest over a part of the suite",
      scripts({ test: "vitest", "test:unit": "vitest run unit" }),
      { test: "npm test" },
    ],
    ["watching turned off", scripts({ test: "jest --watchAll=false" }), { test: "npm test" }],
    ["a lone watcher", scripts({ test: "node --test --watch" }), { test: "node --test" }],
    [
      "a checking script over a fixer",
      scripts({ lint: "eslint --fix .", "lint:check": "eslint ." }),
      { lint: "npm run lint:check" },
    ],
    ["a lone fixer", scripts({ lint: "eslint --fix src" }), { lint: "npx --no-install eslint src" }],
    ["a fixer that cannot be tamed", scripts({ lint: "eslint . && prettier --write ." }), {}],
    [
      "tools that no script runs",
      { ...scripts({}, { devDependencies: { vitest: "4", typescript: "5" } }), "tsconfig.json": "{}", "a.test.ts": "" },
      { typecheck: "npx --no-install tsc --noEmit", test: "npx --no-install vitest run" },
    ],
    ["a runner with no tests yet", scripts({}, { devDependencies: { vitest: "4" } }), {}],
    [
      "odd values",
      { "package.json": { scripts: { "//": ["note"], test: "jest" }, dependencies: [] } },
      { test: "npm test" },
    ],
    [
      "a fixture that is broken on purpose",
      { ...scripts({ test: "jest" }, { workspaces: ["*"] }), "test/bad/package.json": "{" },
      { test: "npm test" },
    ],
    ["a BOM", { "package.json": '\ufeff{"scripts":{"test":"jest"}}\r\n' }, { test: "npm test" }],
    [
      "a workspace",
      { ...scripts({}, { workspaces: ["packages/*"] }), ...member("a", { test: "jest" }), ...member("b", {}) },
      { test: "npm run test --workspaces --if-present" },
    ],
    [
      "a workspace with a placeholder in it",
      {
        ...scripts({}, { workspaces: ["packages/*"] }),
        ...member("a", { test: "jest" }),
        ...member("b", { test: PLACEHOLDER }),
      },
      { test: "(cd packages/a && npm test)" },
    ],
    [
      "a workspace that runs its own packages",
      { ...scripts({ test: "turbo test" }, { workspaces: ["packages/*"] }), ...member("a", { test: "jest" }) },
      { test: "npm test" },
    ],
  ]);

  test("takes the package manager from above, within the repository only", () => {
    const { box, project } = projectWith({ ...JEST, ...member("a", { test: "jest" }), "../yarn.lock": "" });
    expect(detect(project).packageManager).toBe("npm");
    box.write({ "pnpm-lock.yaml": "" });
    expect(detect(projectAt(box.path("packages/a")))).toMatchObject({
      checks: { test: "pnpm test" },
      bootstrap: "pnpm install",
      testFramework: "jest",
      files: ["package.json"],
    });
  });

  test("gives a command that runs tests which node would not find by itself", async () => {
    const { box, project } = projectWith({
      "my specs/a.spec.js": NODE_TEST,
      "tests/b.js": NODE_TEST,
      "web/c.test.js": NODE_TEST,
    });
    const { output, code } = await box.start("sh", ["-c", detect(project).checks.test]);
    expect([code, countTests(output).passed]).toEqual([0, 3]);
  });
});

describe("Python", () => {
  const discover = "python3 -m unittest discover";
  const pytest = { "tests/test_a.py": PYTEST };
  finds([
    [
      "no tests yet",
      { "pyproject.toml": "[tool.pytest.ini_options]\n", "tests/__init__.py": "", "tests/test_a.py": "" },
      {},
    ],
    [
      "bare functions that use unittest.mock",
      { "test_a.py": `from unittest.mock import patch\n${PYTEST}` },
      { test: "python3 -m pytest" },
    ],
    ["bare test functions", pytest, { test: "python3 -m pytest" }],
    [
      "a class that is no TestCase",
      { "test_a.py": "class TestCart:\n    def test_a(self): pass\n" },
      { test: "python3 -m pytest" },
    ],
    [
      "pytest as a requirement",
      { "requirements-dev.txt": "pytest==8\n", "tests/test_a.py": UNITTEST },
      { test: "python3 -m pytest" },
    ],
    [
      "requirements in UTF-16",
      { "requirements.txt": Buffer.from("\ufeffpytest\r\n", "utf16le"), "tests/test_a.py": UNITTEST },
      { test: "python3 -m pytest" },
    ],
    ["a plain tests folder", { "tests/test_a.py": UNITTEST }, { test: `${discover} -s tests` }],
    [
      "a tests package",
      { "tests/test_a.py": UNITTEST, "tests/__init__.py": "" },
      { test: `${discover} -s tests -t .` },
    ],
    ["tests at the top", { "test_a.py": UNITTEST }, { test: discover }],
    [
      "folders that unittest would not enter",
      { "tests/a_test.py": UNITTEST, "tests/unit/test_b.py": UNITTEST },
      { test: `${discover} -s tests -p '*_test.py' && ${discover} -s tests/unit` },
    ],
    [
      "src and unittest",
      { "src/shop/a.py": "", "tests/test_a.py": UNITTEST },
      { test: `PYTHONPATH=src ${discover} -s tests` },
    ],
    ["src and pytest", { "src/shop/a.py": "", ...pytest }, { test: "python3 -m pytest -o pythonpath=src" }],
    [
      "uv, with pytest in an extra",
      {
        "uv.lock": "",
        "pyproject.toml": '[project.optional-dependencies]\nweb = ["flask"]\ndev = [\n  "pytest>=8",\n]\n',
        ...pytest,
      },
      { test: "uv run --extra dev python -m pytest" },
    ],
    [
      "poetry, ruff and mypy",
      { "pyproject.toml": '[tool.poetry]\r\n[tool.ruff.lint]\r\n[tool.mypy]\r\nfiles = ["shop"]\r\n', ...pytest },
      { typecheck: "poetry run mypy", lint: "poetry run ruff check .", test: "poetry run python -m pytest" },
    ],
    [
      "ruff set to fix",
      { "setup.py": "", "ruff.toml": "fix = true\n", "pyrightconfig.json": "{}" },
      { typecheck: "pyright", lint: "ruff check --no-fix ." },
    ],
    ["Django", { "manage.py": "import django", "shop/tests.py": UNITTEST }, { test: "python3 manage.py test" }],
    ["a virtual environment", { "env/pyvenv.cfg": "", "env/lib/test_a.py": PYTEST }, {}],
  ]);
});

describe("Go, Rust, the JVM and Make", () => {
  finds([
    ["an empty module", { "go.mod": "" }, {}],
    ["one Go package", { "go.mod": "", "main.go": "" }, { lint: "go vet ./...", test: "go test -v ./..." }],
    [
      "several Go packages",
      { "go.mod": "", "main.go": "", "a/a.go": "", ".golangci.yml": "" },
      { lint: "golangci-lint run", build: "go build ./...", test: "go test -v ./..." },
    ],
    ["a crate", { "Cargo.toml": "[package]\n" }, { build: "cargo build", test: "cargo test" }],
    [
      "a Cargo workspace",
      { "Cargo.toml": "[workspace]\n", "clippy.toml": "", "a/Cargo.toml": "" },
      {
        lint: "cargo clippy --workspace --all-targets",
        build: "cargo build --workspace",
        test: "cargo test --workspace",
      },
    ],
    ["Maven modules", { "pom.xml": "", "a/pom.xml": "" }, { build: "mvn -B -DskipTests package", test: "mvn -B test" }],
    [
      "Maven's wrapper",
      { "pom.xml": "", mvnw: "#!/bin/sh" },
      { build: "./mvnw -B -DskipTests package", test: "./mvnw -B test" },
    ],
    [
      "a wrapper that cannot be executed",
      { "build.gradle.kts": "", gradlew: "" },
      { build: "sh ./gradlew assemble", test: "sh ./gradlew cleanTest test" },
    ],
    [
      "make targets",
      { Makefile: "build lint: a\n\tcc a.c\ntest: unit ## all\nunit:\n\t./run\n" },
      { lint: "make lint", build: "make build", test: "make test" },
    ],
    ["make variables and empty targets", { Makefile: ".PHONY: test\ntest := 1\nlint = a:b\nbuild:\n" }, {}],
    ["a make target that fixes", { Makefile: "lint: tidy\ntidy:\n\truff check --fix .\n" }, {}],
    [
      "make in front of a runner",
      { Makefile: "test:\n\tDB=test pytest\n", "test_a.py": PYTEST },
      { test: "make test" },
    ],
  ]);
});

describe("several languages", () => {
  finds([
    ["side by side", { ...JEST, "tests/test_a.py": PYTEST }, { test: "npm test && python3 -m pytest" }],
    [
      "with a Makefile that runs one",
      { ...JEST, "test_a.py": PYTEST, Makefile: "test:\n\tpytest\n" },
      { test: "make test && npm test" },
    ],
    [
      "in folders of their own",
      {
        "web app/package.json": { scripts: { test: "jest", lint: "eslint" } },
        "api/setup.py": "",
        "api/test_a.py": PYTEST,
      },
      { lint: "(cd 'web app' && npm run lint)", test: "(cd api && python3 -m pytest) && (cd 'web app' && npm test)" },
    ],
    [
      "a docs site and another project",
      { "docs/package.json": JEST["package.json"], "b/Cargo.toml": "", "b/ai/feature_list.json": "" },
      {},
    ],
  ]);
});

test("a link that loops is not followed", () => {
  const { box, project } = projectWith({ "test/a.js": NODE_TEST });
  fs.symlinkSync("..", box.path("test/up"));
  expect(detect(project).checks).toEqual({ test: "node --test" });
});

test("hasManifest knows a package from a plain folder", () => {
  const { box } = projectWith({ "a/go.mod": "", "b/main.go": "" });
  expect([hasManifest(box.path("a")), hasManifest(box.path("b"))]).toEqual([true, false]);
});

test("no package.json object, Makefile or pyproject.toml makes detection throw", () => {
  const { box, project } = projectWith({ "tests/test_a.py": PYTEST });
  const key = fc.constantFrom("scripts", "dependencies", "workspaces", "packageManager", "test", "lint", "__proto__");
  const text = fc.string({ unit: fc.constantFrom("test", ":", "\n", "\t", " ", "=", "[tool.uv]", "\\", "$(", "[") });
  fc.assert(
    fc.property(fc.object({ key }), text, (manifest, other) => {
      box.write({ "package.json": manifest, Makefile: other, "pyproject.toml": other });
      expect(detect(project).languages).toEqual(["javascript", "python"]);
    }),
    { numRuns: 60 },
  );
});
