import { describe, expect, test } from "vitest";
import { run, turnsOf, unattended } from "../support/loop";
import { feature, shop } from "../support/project";

const LONG = feature("cart.total", { description: "Add up the prices of all the items that are in the shopping cart" });

async function ready(options = {}) {
  const checks = (box) => ({ lint: box.tally("lint") });
  return (await shop({ files: { "src/cart.js": "\n" }, checks, ...options })).write({ "src/cart.js": "// total;;\n" });
}

const hook = (box, name, body) => box.write({ [`.git/hooks/${name}`]: `#!/bin/sh\n${body}\n` });
const slowSteps = (box) => [box.runs("lint"), box.calls().length];
const subject = (box) => box.git("log", "-1", "--format=%s");

/** Lays out every staged file anew, and leaves their names in $files. */
const FORMAT = `files=$(git diff --cached --name-only --diff-filter=d); node -e '
  for (const file of process.argv.slice(1)) {
    const text = fs.readFileSync(file, "utf8");
    fs.writeFileSync(file, file.endsWith(".json") ? JSON.stringify(JSON.parse(text), null, "\\t") : text.replace(";;", ";"));
  }' $files`;

const COMMITLINT = `header=$(head -1 "$1"); code=0
[ \${#header} -le 50 ] || { echo "header must not be longer than 50 characters"; code=1; }
case $header in *"(api): "* | *"(src): "*) ;; *) echo "scope must be one of [api, src]"; code=1 ;; esac
exit $code`;

describe("a formatter", () => {
  test.each([
    ["stages its work", `${FORMAT}; git add $files`],
    ["stages nothing", FORMAT],
    ["fails whenever it has fixed something", `${FORMAT}; git diff --quiet`],
  ])("that %s costs one run of the checks and one review", async (_, body) => {
    const box = hook(await ready(), "pre-commit", `date +%N > .lintcache; ${body}`);
    box.edit("ai/foreman.json", "{", "{ ");
    await box.ok("done");
    expect(slowSteps(box)).toEqual([1, 1]);
    expect([box.git("show", "HEAD:src/cart.js"), box.git("status", "--porcelain")]).toEqual([
      "// total;",
      "?? .lintcache",
    ]);
    await box.ok("verify");
  });

  test("is tried once for `check` and `done`, and the user's index and last message stay", async () => {
    const box = await ready();
    hook(box, "pre-commit", `${box.tally("hook")}; git add -A`).write({ ".git/COMMIT_EDITMSG": "a draft\n" });
    box.git("add", "src/cart.js");
    const staged = box.write({ "src/cart.js": "// more\n" }).git("ls-files", "--stage");
    await box.ok("check");
    expect([box.git("ls-files", "--stage"), box.read(".git/COMMIT_EDITMSG")]).toEqual([staged, "a draft\n"]);
    await box.ok("done");
    expect([box.runs("hook"), ...slowSteps(box)]).toEqual([2, 1, 1]);
  });
});

test("a refusal comes before the slow steps, and --no-commit meets no hook", async () => {
  const box = hook(await ready(), "pre-commit", "echo the hook says no; exit 1");
  expect(await box.foreman("check")).toMatchObject({ code: 1, stdout: expect.stringContaining("the hook says no") });
  expect(slowSteps(box)).toEqual([0, 0]);
  await box.ok("done", "--no-commit");
});

test("a hook that calls `foreman check` is not started by it in turn", async () => {
  const box = await ready();
  await hook(box, "pre-commit", `${box.tally("hook")}; foreman check`).ok("check");
  expect(box.runs("hook")).toBe(1);
});

describe("a refused subject", () => {
  test("is never changed if it is the user's, and is reworded if it is ours", async () => {
    const box = hook(await ready({ features: [LONG] }), "commit-msg", COMMITLINT);
    const refused = await box.foreman("done", "-m", "feat(cart): add up");
    expect(refused).toMatchObject({ code: 1, stdout: expect.stringContaining("scope must be one of") });
    expect(slowSteps(box)).toEqual([0, 0]);
    await box.ok("done");
    expect([subject(box), ...slowSteps(box)]).toEqual(["feat(src): add up the prices of all the items…", 1, 1]);
  });

  test("that only a person can fix lets `check` pass, and `done` asks for -m", async () => {
    const box = hook(await ready(), "commit-msg", 'grep -q SHOP-1 "$1"');
    expect((await box.ok("check")).output).toContain("another with -m");
    expect((await box.foreman("done")).code).toBe(1);
    await box.ok("done", "-m", "SHOP-1 add up");
    expect(slowSteps(box)).toEqual([1, 1]);
  });

  test("does not stop a run, nor its commits of state", async () => {
    const box = hook(await unattended({ features: [LONG] }), "commit-msg", COMMITLINT);
    await hook(box, "pre-commit", `${FORMAT}; git add $files`).ok("note", "cart.total", "mind the cents");
    expect((await run(box)).code).toBe(0);
    expect(box.git("log", "-2", "--format=%s").split("\n")).toEqual([
      "feat(src): add up the prices of all the items…",
      "chore(api): update the feature list",
    ]);
    expect(box.git("status", "--porcelain")).toBe("");
  });

  test("stops a run after one turn where no wording passes", async () => {
    const box = hook(await unattended(), "commit-msg", 'grep -qE "^chore|SHOP-1" "$1"');
    expect(await run(box)).toMatchObject({ code: 3, output: expect.stringContaining("foreman done -m") });
    expect([turnsOf(box).length, box.calls().length]).toEqual([1, 0]);
  });
});

describe("hooks are not skipped", () => {
  test("in a worktree that lacks their generated folder", async () => {
    const box = await ready({ claim: false });
    box.write({ ".husky/_/.gitignore": "*", ".husky/_/pre-commit": "#!/bin/sh\necho husky says no; exit 1\n" });
    box.write({ ".husky/_/husky.sh": "echo deprecated\n" });
    box.git("config", "core.hooksPath", ".husky/_");
    box.git("worktree", "add", "-q", "-b", "side", "../side");
    const side = box.at("../side").write({ "src/cart.js": "// total\n" });
    const refused = await side.foreman("done", "cart.total");
    expect(refused).toMatchObject({ code: 1, stdout: expect.stringContaining("husky says no") });

    // A folder that git would see is not copied, since it would become part of the change.
    box.write({ ".husky/_/.gitignore": null, "../side/.husky": null });
    expect((await side.foreman("done", "cart.total")).code).toBe(3);
    expect(side.exists(".husky")).toBe(false);
  });

  test("where their folder is nowhere", async () => {
    const box = await unattended();
    box.git("config", "core.hooksPath", ".husky/_");
    for (const args of [["done", "a"], ["run"]])
      expect(await box.foreman(...args)).toMatchObject({ code: 3, output: expect.stringContaining("npx husky") });
    expect(turnsOf(box)).toEqual([]);
  });

  test.each(["'core.hooksPath'=''", "'core.pager=cat' 'core.hookspath=/dev/null'"])("under %s", async (setting) => {
    const box = hook(await ready(), "pre-commit", "exit 1");
    expect((await box.foreman("done", { env: { GIT_CONFIG_PARAMETERS: setting } })).code).toBe(1);
  });
});

test("init turns Prettier off for ai/, unless the user has source there", async () => {
  expect((await shop({ claim: false })).json("ai/.prettierrc")).toEqual({ rangeEnd: 0 });
  expect((await shop({ files: { "ai/model.ts": "\n" }, claim: false })).exists("ai/.prettierrc")).toBe(false);
});
