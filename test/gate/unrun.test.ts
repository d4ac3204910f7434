import { describe, expect, test } from "vitest";
import { unrunTestsOnDisk } from "../../cli/gate/suites/unrun";
import { NODE_TEST, PYTEST, projectWith, scripts } from "../project/scan-support";

const unrun = (command, files) =>
  unrunTestsOnDisk(projectWith(files).box.dir, { test: command }).map(({ path }) => path);

describe("in a workspace", () => {
  const [A, B] = ["packages/a/test/a.test.js", "packages/b/test/b.test.js"];
  const member = (name, test) => ({ [`packages/${name}/package.json`]: { name: `@shop/${name}`, scripts: { test } } });
  const top = (entries, workspaces = ["packages/*"]) => scripts(entries, { workspaces });
  const files = { ...top({}), ...member("a", "node --test"), ...member("b"), [A]: NODE_TEST, [B]: NODE_TEST };

  test.each([
    "npm test --workspaces --if-present",
    "npm run test -ws --if-present -- --coverage",
    "pnpm -r test",
    "pnpm run --recursive --no-bail test",
    "pnpm --filter './packages/**' test",
    "pnpm -F '...[main]' test",
    "yarn workspaces run test",
    "yarn workspaces foreach -Apt run test",
    "bun run --filter '*' test",
    "npx turbo run test",
    "lerna run test",
  ])("`%s` runs only the packages that have the script", (command) => {
    expect(unrun(command, files)).toEqual([B]);
    expect(unrun("npm test", { ...files, ...top({ test: command }) })).toEqual([B]);
    expect(unrun(command, { ...files, ...member("b", "node run.js") })).toEqual([]);
  });

  test.each([
    "npm test -w packages/a",
    "npm test --workspace=@shop/a",
    "npm --prefix packages/a test",
    "pnpm --filter a test",
    "pnpm -C packages/a/ test",
    "yarn workspace @shop/a test",
    "yarn --cwd packages/a test",
  ])("`%s` runs one package", (command) => {
    expect(unrun(command, { ...files, ...member("b", "jest") })).toEqual([B]);
  });

  test.each([
    ["a placeholder", member("b", "echo none")],
    ["a runner in a package with no tests", member("c", "jest --passWithNoTests")],
    ["a package that is not listed", { ...member("b", "jest"), ...top({}, ["./packages/*/", "!packages/b"]) }],
    ["pnpm's list", { ...scripts({}), "pnpm-workspace.yaml": "packages:\n  - packages/*\n" }],
    ["a script at the top that is not started", top({ test: "jest" })],
  ])("tests are unrun with %s", (_, more) => {
    expect(unrun("pnpm -r test", { ...files, ...more })).toEqual([B]);
  });

  test.each([
    ["npm test", top({ test: "vitest run" })],
    ["npm test", top({ test: "npm test -ws --if-present && node --test packages/b" })],
    ["npm test -ws --if-present --include-workspace-root", top({ test: "jest" })],
    ["yarn workspaces foreach -A run test", top({ test: "jest" })],
    ["pnpm -r exec vitest run", {}],
    ["yarn workspaces run jest", {}],
    ["nx run-many -t test", {}],
    ["turbo test", { "turbo.json": { tasks: { test: { dependsOn: ["^build", "unit"] } } } }],
    ["pnpm -r test", member("a", "vitest run --root ../..")],
    ["pnpm -r test", { ...member("b", "jest && pytest"), "packages/b/test_b.py": PYTEST }],
    ["pnpm -r test", { "package.json": "{", "pnpm-workspace.yaml": "packages: [*x" }],
  ])("`%s` may run them all (%#)", (command, more) => {
    expect(unrun(command, { ...files, ...more })).toEqual([]);
  });
});

describe("an unknown program beside `node --test`", () => {
  const left = (entries) =>
    unrun("npm test", {
      ...scripts({ test: "node --test", ...entries }),
      Makefile: "gen:\n\tprotoc a.proto\nall: gen api\napi:\n\t./run\n",
      "api/test_a.py": PYTEST,
    });

  test.each([
    { pretest: "node scripts/gen.js" },
    { pretest: "npm run icons", icons: "svgo icons" },
    { posttest: "node report.js" },
    { pretest: "node scripts/gen.js", test: "echo none" },
    { test: "node --import tsx scripts/gen-test-data.ts && node --test" },
    { test: "npm run build && node --test", build: "node esbuild.js" },
    { test: "rimraf dist && prisma generate && node --test" },
    { test: "docker compose -f test.yml up -d && node --test" },
    { test: "make gen && node --test" },
  ])("runs no tests in %j", (entries) => expect(left(entries)).toEqual(["api/test_a.py"]));

  test.each([
    { posttest: "pytest" },
    { posttest: "python3 api/run_tests.py" },
    { pretest: "npm run test:api", "test:api": "./run" },
    { test: "node --test && ./run --dir build" },
    { test: "node --test && python3 setup.py test" },
    { test: "node --test && ./build-and-test" },
    { test: "node --test && make all" },
    { test: "node build.js" },
    { test: "npm run build", build: "node --test && ./run" },
    { pretest: "node scripts/gen.js", test: "just all" },
  ])("may run every test in %j", (entries) => expect(left(entries)).toEqual([]));
});

describe("Bats and C tests beside `node --test`", () => {
  const [BATS, C] = ["test/cli.bats", "native/tests/test_x.c"];
  const [bats, c] = ['@test "runs" { false; }\n', "int main() { return 1; }\n"];
  const files = { [BATS]: bats, [C]: c, "test/a.test.js": NODE_TEST };

  test.each([
    ["", {}, [BATS, C]],
    ["npx bats test", {}, [C]],
    ["test/bats/bin/bats test", {}, [C]],
    ["docker run bats/bats test", {}, []],
    ["cc native/tests/test_x.c && ./a.out", {}, []],
    ["make all", { Makefile: "all: $(RUNS)\nrun-%: %\n\t./$<\n" }, [BATS]],
    ["tox", { "tox.ini": "commands = bats test\n" }, [C]],
    ["", { "test/cli.test.js": 'spawnSync("bats", ["test"]);\n' }, [C]],
    ["", { "test/parse.test.js": 'readdirSync("native/tests");\n' }, [BATS]],
    ["", { "native/tests/parse.test.js": NODE_TEST }, [BATS]],
  ])("with `%s` and %j", (command, more, expected) => {
    expect(unrun(`node --test && ${command || "true"}`, { ...files, ...more })).toEqual(expected);
  });

  test("are not in a folder of cases that another test reads", () => {
    const cases = { "test/cases/a.bats": bats, "test/cases/basic/tests/test_a.c": c };
    expect(unrun("node --test", { ...cases, "test/all.test.js": 'readdirSync("test/cases");\n' })).toEqual([]);
  });

  test("are not fixtures, or the tests of a copy of Bats", () => {
    const others = { "tests/test_a.c": c, "a/tests/cases/test_a.c": c, "test/libs/bats-assert/test/a.bats": bats };
    expect(unrun("node --test", { ...others, "test/fixtures/a.bats": bats, "b/tests/test_b.c": "\n" })).toEqual([]);
  });
});
