import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { shellWrites } from "../../cli/system/shell-writes";
import { shellWord } from "../../cli/system/text";
import { TEAM } from "../plugin/team";
import { BOOTH, TWO_THREADS } from "../plugin/threads";
import { handBoard } from "../support/ocws";
import { feature, listOf, shop } from "../support/project";
import { CLI, ROOT, Sandbox } from "../support/sandbox";

const LIST = "ai/feature_list.json";
const BUNDLE = "skills/foreman/scripts/foreman.cjs";

/** The adapter as Windows might check it out, beside `bundle`. */
function adapterWith(bundle) {
  const sources = ["plugin/hook.cjs", "plugin/quick-filter.cjs", "plugin/layouts.json"].map((file) => [
    file,
    fs.readFileSync(path.join(ROOT, file), "utf8").replaceAll("\n", "\r\n"),
  ]);
  return new Sandbox("A B (x)").write({ ...Object.fromEntries(sources), [BUNDLE]: bundle }).path("plugin/hook.cjs");
}

let adapter;
beforeAll(() => {
  adapter = adapterWith(`require(${JSON.stringify(CLI)});`);
});

async function hook(box, event, fields = {}, script = adapter) {
  const result = await box.start("node", [script, event], { input: JSON.stringify({ cwd: box.dir, ...fields }) });
  expect([result.code, result.stderr]).toEqual([0, ""]);
  return result.stdout ? result.json : undefined;
}

const write = (file_path, tool_name = "Write") => ({ tool_name, tool_input: { file_path } });
const bash = (command) => ({ tool_name: "Bash", tool_input: { command } });
const refusal = async (box, call) =>
  (await hook(box, "pre-tool-use", call))?.hookSpecificOutput.permissionDecisionReason;
const as = (id) => ({ env: { CLAUDE_CODE_SESSION_ID: id } });

describe("session-start", () => {
  const briefing = async (box) => (await hook(box, "session-start")).hookSpecificOutput.additionalContext;

  test("gives a bounded context from any folder, and one line for a list that cannot be read", async () => {
    const features = Array.from({ length: 658 }, (_, at) =>
      feature(`cart.f${at}`, { notes: "long ".repeat(at ? 1 : 9000) }),
    );
    const box = await shop({ features });
    const text = await briefing(box.at("src"));
    expect(text).toMatch(/A shop[\s\S]*cart\.f0/);
    expect(text.length).toBeLessThan(10_000);
    for (const content of ["{", null]) {
      expect(await briefing(box.write({ [LIST]: content }))).toMatch(
        /^.*feature_list\.json.*foreman init --restore.*$/,
      );
    }
  });
});

test("session-start gives a board's context", async () => {
  const { additionalContext } = (await hook(handBoard("1.0").at("10-projects"), "session-start")).hookSpecificOutput;
  expect(additionalContext).toContain("TASK-001-notes is ready to assign");
});

describe("pre-tool-use", () => {
  let box;
  beforeAll(async () => {
    box = await shop({ name: "my shop" });
    box.write({ "test/fixture/ai/feature_list.json": listOf([]), "../other/ai/progress.log": "" });
    fs.symlinkSync(box.path(LIST), box.path("link.json"));
    fs.symlinkSync(box.path("ai"), box.path("src/state"));
  });

  test.each([
    [write(LIST), "foreman edit"],
    [write("src/../ai/progress.log", "Edit"), "foreman note"],
    [write("link.json", "MultiEdit"), "foreman edit"],
    [write("src/state/../ai/progress.log"), "foreman note"],
    [write("src/state/receipts/new.json"), "foreman done"],
    [{ tool_name: "NotebookEdit", tool_input: { notebook_path: "ai/receipts/a.ipynb" } }, "foreman done"],
    [bash("echo done>>ai/progress.log"), "foreman note"],
    [write("ai/progress/2026-12/25.mine.0a1b2c/progress.log"), "foreman note"],
    [bash("cat > link.json <<'END'\n{}\nEND"), "foreman edit"],
    [bash(`jq . ${LIST} > new && mv new "../my shop/${LIST}"`), "foreman edit"],
    [bash("cd ai && sed -i.bak s/failing/passing/ feature_list.json"), "foreman edit"],
    [bash("echo x | tee -a ai/progress.log"), "foreman note"],
    [bash("cp ../feature_list.json ai/"), "foreman edit"],
    [bash("rm -f ai/receipts/*.json"), "foreman reopen"],
    [bash("rm -rf ai"), "state in ai/"],
  ])("refuses %j", async (call, remedy) => {
    expect(await refusal(box, call)).toContain(remedy);
  });

  test.each([
    write("ai/foreman.json"),
    write("test/fixture/ai/feature_list.json"),
    write("../other/ai/progress.log"),
    write(LIST, "Read"),
    bash(`sed -n 1,5p ${LIST} | tee copy; cp ${LIST} ai/init.sh ../other; cp notes.md ai; rm link.json`),
    bash(`git rm ${LIST}; git checkout -- ${LIST}; foreman note "never rm ${LIST} or > ai/progress.log"`),
    bash(`cat > notes.md <<END\nrm ${LIST}\nEND\n# rm ${LIST}`),
    bash("(cd ../other && rm ai/progress.log)"),
  ])("allows %j", async (call) => {
    expect(await refusal(box, call)).toBeUndefined();
  });

  test("guards a project from outside it, and lets a broken list be fixed", async () => {
    const own = await shop({ claim: false });
    const call = write(own.path(LIST));
    const answer = await own.at("..").ok("hook", "pre-tool-use", { input: JSON.stringify(call) });
    expect(answer.json.hookSpecificOutput).toMatchObject({ hookEventName: "PreToolUse", permissionDecision: "deny" });
    for (const content of [`<<<<<<< ours\n${own.read(LIST)}=======\n>>>>>>> theirs\n`, '{"features": 3}']) {
      expect(await refusal(own.write({ [LIST]: content }), call)).toBeUndefined();
    }
  });

  test("a quoted word is never a command, and a quoted target is read whole", () => {
    const name = fc.string({ minLength: 1 }).map((text) => `x${text}`);
    fc.assert(
      fc.property(name, name, (said, file) => {
        const writes = shellWrites(`echo ${shellWord(`; rm ${said}`)} > ${shellWord(file)}`, "/shop");
        expect(writes).toEqual([{ file: `/shop/${file}`, removes: false }]);
      }),
    );
  });
});

describe("stop", () => {
  test("reminds the holder once, and nobody else", async () => {
    const box = await shop({ claim: false });
    await box.ok("next", "--as", "ann", as("one"));
    for (const fields of [
      { session_id: "two" },
      { session_id: "" },
      {},
      { session_id: "one", stop_hook_active: true },
      { session_id: "one", background_tasks: [{ type: "subagent", status: "running" }] },
    ]) {
      expect((await box.ok("hook", "stop", { input: JSON.stringify(fields) })).output).toBe("");
    }
    expect(
      await hook(box.at("src"), "stop", { session_id: "one", background_tasks: [{ status: "completed" }] }),
    ).toEqual({
      decision: "block",
      reason: expect.stringMatching(/cart\.total.*foreman done --as ann.*foreman note/),
    });
    await box.ok("next", "--as", "ann", as("one"));
    expect((await box.ok("hook", "stop", { input: '{"session_id": "one"}' })).output).toBe("");
  });

  test("is content with a note until work goes on, and follows the claim to another conversation", async () => {
    const box = await shop({ claim: false });
    await box.ok("next", as("one"));
    await box.ok("note", "Half done", as("one"));
    expect(await hook(box, "stop", { session_id: "one" })).toBeUndefined();
    await box.foreman("check", as("two"));
    expect(await hook(box, "stop", { session_id: "one" })).toBeUndefined();
    expect(await hook(box, "stop", { session_id: "two" })).toMatchObject({ decision: "block" });
  });

  test("finds a claim in another worktree, unless its feature is finished", async () => {
    const box = await shop({ claim: false });
    box.git("worktree", "add", "-q", "../side");
    const side = box.at("../side");
    await side.ok("next", as("one"));
    expect(await hook(side.edit(LIST, '"failing"', '"passing"'), "stop", { session_id: "one" })).toBeUndefined();
    side.git("checkout", LIST);
    expect((await hook(box, "stop", { session_id: "one" })).reason).toContain(`foreman done -C ${side.dir}`);
  });
});

describe("in a workspace of workstreams", () => {
  const NOTE = write("output/plan.md");
  const ASKS = bash(`node "/a b/foreman.cjs" context --thread 'discord:1234567890123456789'`);
  const FAILED = { type: "tool_result", tool_use_id: "call", is_error: true };
  const workspace = () => new Sandbox("my workspace").write(TWO_THREADS);

  /** What Stop is given after `turns`, each a list of tool calls and other blocks. They all begin at `time`. */
  function stopInput(box, turns, time = Date.now() + 60_000) {
    const entry = (content, promptId) =>
      JSON.stringify({ promptId, cwd: box.dir, timestamp: new Date(time), message: { content } });
    const block = ({ tool_name: name, tool_input: input, ...other }) =>
      name ? { type: "tool_use", id: "call", name, input } : other;
    const lines = turns.flatMap((turn, at) => [
      entry("Go", `prompt-${at}`),
      ...turn.map((each) => entry([block(each)])),
    ]);
    const file = path.join(box.home, "transcript.jsonl");
    box.write({ [file]: `${lines.join("\n")}\n{"half` });
    return { session_id: "one", transcript_path: file, prompt_id: `prompt-${turns.length - 1}` };
  }

  test("session-start gives the workstream around the folder, and no other", async () => {
    const { additionalContext } = (await hook(workspace().at(BOOTH), "session-start")).hookSpecificOutput;
    expect(additionalContext).toContain("Measure the hall");
    expect(additionalContext).not.toContain("flyer");
  });

  test.each([
    ["an edit in its folder", BOOTH, [[NOTE]]],
    ["a shell's write", BOOTH, [[bash("echo 3 > size.txt")]]],
    ["work on the thread that an earlier turn asked for", ".", [[ASKS], [NOTE]]],
  ])("stop asks once for a checkpoint after %s", async (_, folder, turns) => {
    const box = workspace().at(folder);
    const { reason } = await hook(box, "stop", stopInput(box, turns));
    expect(reason).toContain("foreman stream update fair/booth --did");
    const again = stopInput(box, [...turns, [{ type: "text", text: reason }], [NOTE]]);
    expect((await box.ok("hook", "stop", { input: JSON.stringify(again) })).output).toBe("");
  });

  test.each(
    [
      ["a turn that only read", BOOTH, [[NOTE], [write("BRIEF.md", "Read"), bash("grep '>' STATUS.md")]]],
      ["a refused edit", BOOTH, [[NOTE, FAILED]]],
      ["a write outside the workspace", ".", [[ASKS, write("../plan.md")]]],
      ["work in no workstream", ".", [[bash("foreman context --thread discord:1"), NOTE]]],
      ["work that changed STATUS.md", BOOTH, [[NOTE]], Date.now() - 60_000],
    ].map(([name, folder, turns, time]) => ({ name, folder, turns, time })),
  )("stop is silent after $name", async ({ folder, turns, time }) => {
    const box = workspace().at(folder);
    expect(await hook(box, "stop", stopInput(box, turns, time))).toBeUndefined();
  });

  test("stop loads no CLI after reading, after it has asked, or in a conversation that has no workstream", async () => {
    const telltale = adapterWith('console.log("true")');
    const root = workspace();
    const loads = (box, ...turns) => hook(box, "stop", stopInput(box, turns), telltale);
    expect(await loads(root.at(BOOTH), [NOTE])).toBe(true);
    expect(await loads(root.at(BOOTH), [NOTE], [bash("cat STATUS.md 2>/dev/null")])).toBeUndefined();
    expect(await loads(root, [NOTE])).toBeUndefined();
    const { reason } = await hook(root.at(BOOTH), "stop", stopInput(root.at(BOOTH), [[NOTE]]));
    expect(await loads(root.at(BOOTH), [{ type: "text", text: reason }], [NOTE])).toBeUndefined();
  });
});

test("bad input, no project and damaged claims end in silence and exit 0", async () => {
  const box = new Sandbox();
  box.git("init", "-q");
  box.write({ ".git/foreman/claims.json": "{" });
  const calls = [
    ["session-start", "{}"],
    ["session-start", ""],
    ["pre-tool-use", '{"tool_name": "Write", "tool_input": {"file_path": 3}}'],
    ["stop", '{"session_id": "one"}'],
    ["stop", "null"],
    ["other", "{}"],
  ];
  for (const [event, input] of calls) {
    const results = await Promise.all([
      box.foreman("hook", event, { input }),
      box.start("node", [adapter, event], { input }),
    ]);
    for (const result of results) expect(result).toMatchObject({ code: 0, stdout: "" });
  }
  expect((await box.ok("--help")).stdout).not.toMatch(/^\s+hook/m);
});

test("with nothing to say, the CLI is not even loaded", async () => {
  const telltale = adapterWith('console.log("true")');
  const box = await shop({ claim: false });
  await box.ok("next", as("one"));
  const loads = (from, event, fields) => hook(from, event, fields, telltale);
  expect(await loads(box, "pre-tool-use", write(LIST))).toBe(true);
  for (const call of [write("src/cart.js"), bash("rm -r out; npm test > log"), bash(`cat ${LIST} 2>/dev/null`)]) {
    expect(await loads(box, "pre-tool-use", call)).toBeUndefined();
  }
  expect(await loads(box, "stop", { session_id: "two" })).toBeUndefined();
  expect(await loads(new Sandbox(), "session-start")).toBeUndefined();
});

describe("in a team", () => {
  const team = (env = {}) => {
    const box = new Sandbox().write(TEAM);
    fs.symlinkSync("agents/quill", box.path("shortcut"));
    Object.assign(box.env, env);
    return box;
  };

  test("a member is known by FOREMAN_AGENT or by its folder, in a shared session", async () => {
    for (const box of [team({ FOREMAN_AGENT: "scout" }), team().at("agents/scout")]) {
      const text = (await hook(box, "session-start")).hookSpecificOutput.additionalContext;
      expect(text).toMatch(/Scout's soul.*No emoji/s);
      expect(text).not.toContain("PRIVATE");
    }
  });

  test.each([
    ["scout", write("drafts/new/post.md"), "quill"],
    ["scout", write("shortcut/SOUL.md"), "quill"],
    ["scout", write("MEMORY.md"), "main"],
    ["scout", bash("rm -r agents/quill"), "quill"],
    ["quill", bash("echo x > intel/today.md"), "scout"],
    ["quill", bash("rm -r intel"), "scout"],
    ["a stranger", write("agents/scout/memory/2026-01-01.md"), "scout"],
  ])("%s is refused %j, which is %s's", async (FOREMAN_AGENT, call, owner) => {
    expect(await refusal(team({ FOREMAN_AGENT }), call)).toMatch(new RegExp(`belongs to ${owner}:.*foreman remember`));
  });

  test("what a glob leaves out is free, and the user is not stopped, even after a cd", async () => {
    expect(await refusal(team({ FOREMAN_AGENT: "quill" }), write("intel/data.json"))).toBeUndefined();
    const box = team();
    expect(await refusal(box, write("agents/quill/SOUL.md"))).toBeUndefined();
    expect(await refusal(box.at("agents/scout"), write("../quill/SOUL.md"))).toContain("belongs to quill");
    box.env.CLAUDE_PROJECT_DIR = box.dir;
    expect(await refusal(box.at("agents/scout"), write("../quill/SOUL.md"))).toBeUndefined();
  });
});

test("the hooks run from a CRLF checkout of the whole program, under a path with spaces and brackets", async () => {
  const script = adapterWith("");
  const folder = path.resolve(script, "../..", path.dirname(BUNDLE));
  for (const name of fs.readdirSync(path.dirname(CLI))) {
    const text = fs.readFileSync(path.join(path.dirname(CLI), name), "utf8");
    fs.writeFileSync(path.join(folder, name), text.replaceAll("\n", "\r\n"));
  }
  const box = await shop({ name: "C D (y)" });
  expect((await hook(box, "session-start", {}, script)).hookSpecificOutput.additionalContext).toContain("cart.total");
  expect((await hook(box, "pre-tool-use", bash("rm -r ai"), script)).hookSpecificOutput.permissionDecision).toBe(
    "deny",
  );
});
