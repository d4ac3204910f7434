import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { context } from "../../cli/overview/context";
import { Session } from "../../cli/project/session";
import { Markdown } from "../../cli/system/markdown/markdown";
import { correctionsIn } from "../../cli/team/files/corrections";
import { TEAM } from "../plugin/team";
import { BOOTH, TWO_THREADS } from "../plugin/threads";
import { shop } from "../support/project";
import { Sandbox } from "../support/sandbox";

const LOG = "shared-context/FEEDBACK-LOG.md";
const team = (files = {}) => new Sandbox().write({ ...TEAM, ...files });
const lines = (length, line) => Array.from({ length }, (_, n) => line(n)).join("\n");
const told = async (box, agent, options = {}) =>
  (await context(new Session({ cwd: fs.realpathSync(box.dir), agent, progress() {} }), options)).text;

/** Still the 10th in Los Angeles. */
function onTheTenth() {
  vi.useFakeTimers({ toFake: ["Date"], now: new Date("2026-02-11T03:00:00Z") });
  onTestFinished(() => vi.useRealTimers());
}

test("a member is told its own part, and its private memory only with --direct", async () => {
  const box = team();
  const { stdout } = await box.ok("context", "--as", "scout");
  expect(stdout).toMatch(/Scout's soul.*Scout's card.*Los_Angeles.*Root rule.*Check twice.*The thesis.*No emoji/s);
  expect(stdout).not.toMatch(/PRIVATE|Lead's|Quill's|Warning/);
  const direct = await box.ok("context", "--as", "scout", "--direct");
  expect(direct.stdout.match(/PRIVATE.*/g)).toEqual(["PRIVATE scout memory", "PRIVATE scout note"]);
  expect(await told(box, "quill")).toContain("Warning: Your input intel/today.md is empty or missing");
  expect(await told(box, undefined)).toMatch(/^[^']*No emoji[^']*context --as[^']*$/);
});

test("an unknown member and --direct for nobody are exit 2", async () => {
  const box = team();
  for (const [args, word] of [
    [["--as", "scuot"], "Did you mean scout"],
    [["--direct"], "--as NAME"],
  ])
    expect(await box.foreman("context", ...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(word) });
});

test("the logs are the user's today and yesterday, and each day keeps its newest lines", async () => {
  onTheTenth();
  const log = (day) => [`agents/scout/memory/2026-02-${day}.md`, lines(30, (n) => `- Day ${day} line ${n}.`)];
  const box = team(Object.fromEntries(["08", "09", "10", "10-call", "11"].map(log)));
  const entries = async (budget) => (await told(box, "scout", { budget })).match(/Day .*/g);
  const all = await entries(9000);
  expect(all.filter((line) => line.endsWith(" 0.")).map((line) => line.split(" ")[1])).toEqual(["09", "10-call", "10"]);
  const some = await entries(1800);
  expect(some.length).toBeLessThan(60);
  expect(some).toEqual(expect.arrayContaining(["Day 09 line 29.", "Day 10 line 29."]));
  expect(some).not.toContain("Day 09 line 0.");

  const long = lines(900, (n) => `- Rule ${n} of very many`);
  const note = `- ${"word ".repeat(390)}end`;
  box.write({ "AGENTS.md": long, [LOG]: long, "agents/scout/memory/2026-02-10.md": `${long}\n${note}` });
  expect(await told(box, "scout")).toMatch(/Scout's soul.*Rule 899.*Day 09 line 29.*(word ){390}end/s);
});

test("a long soul crowds out neither the rules nor a correction a day for 40 days, and the newest always stays", async () => {
  const box = team({
    "agents/scout/SOUL.md": lines(900, (n) => `Principle ${n} of a very long soul`),
    [LOG]: lines(40, (n) => `- 2026-01-01: Rule ${n}: say where each figure came from, and on which day it was read`),
  });
  const text = await told(box, "scout");
  expect(text).toMatch(/Principle 0 .*Root rule.*Check twice.*Rule 0:.*Rule 39:.*Left out.*SOUL\.md/s);
  expect(text.length).toBeLessThanOrEqual(9000);
  expect(await told(box, "scout", { budget: 300 })).toContain("Rule 39:");
});

test("corrections stand beside a feature list, for any name, and beside a workstream", async () => {
  const project = (await shop({ claim: false })).write({ [LOG]: TEAM[LOG] });
  for (const name of [undefined, "worker-1"]) expect(await told(project, name)).toMatch(/No emoji.*cart\.total/s);
  await project.ok("remember", "Prices are in pence");
  await project.ok("remember", "PRIVATE matter", "--keep");
  expect((await told(project, undefined)).match(/pence|PRIVATE/g)).toEqual(["pence"]);
  expect(await told(project, undefined, { direct: true })).toContain("PRIVATE matter");
  expect(await told(team(TWO_THREADS).at(BOOTH), "scout")).toMatch(/Scout's soul.*No emoji.*Measure the hall/s);
});

test.each([
  ["topics", "# Log\n## Tone\n- One\n  more\n## 写作\n* 二", ["Tone One more", "写作 二"]],
  ["dated blocks, newest first", "### 2026-02-02\n- B\n### 2026-01-01\nA\n\n### 2026-02-02\n- C", ["A", "B", "C"]],
  ["dated lines by agent", "## x\n- 2026-02-02: B\n## y\n- **2026-01-01**：A", ["y A", "x B"]],
  ["headings alone, and comments", "# Log\n<!-- Append -->\n## 2026-01-01: A\n---\n## 2026-01-02 - B", ["A", "B"]],
])("corrections are read oldest first from %s", (_, text, expected) => {
  for (const each of [text, text.replaceAll("\n", "\r\n")])
    expect(correctionsIn(new Markdown(each)).map(({ topics, text }) => [...topics, text].join(" "))).toEqual(expected);
});

test("no link, listed guide, name or budget brings private memory into a shared context", async () => {
  onTheTenth();
  const name = fc.constantFrom("sam", "SAM", "a b", "小红", "memory", "shared", "private", "sam.md", "-x");
  const secret = fc.constantFrom(
    ...["MEMORY.md", "memory/user/notes.md", "../outside.md", "vault/kept.md", "agents/quill/MEMORY.md", ".env"],
    ...[
      "MEMORY.md",
      "memory/user",
      "memory/user/notes.md",
      "memory/user/2026-02-10.md",
      "private/a.md",
      "memory/x.md",
    ].map((file) => `agents/@/${file}`),
  );
  const door = fc.constantFrom(
    ...["shared-context/x.md", "shared-context", LOG, "USER.md", "AGENTS.md", "memory/shared", "memory/shared/x.md"],
    ...["SOUL.md", "IDENTITY.md", "GUIDE.md", "memory/2026-02-10.md"].map((file) => `agents/@/${file}`),
  );
  const links = fc.uniqueArray(fc.tuple(door, secret), { maxLength: 4, selector: ([from]) => from.split("/")[0] });
  const budget = fc.oneof(fc.integer({ min: 300, max: 3000 }), fc.constant(50_000));
  const property = fc.asyncProperty(
    name,
    links,
    fc.array(secret, { maxLength: 4 }),
    budget,
    async (who, doors, listed, limit) => {
      const box = team();
      const at = (file) => box.path(file.replace("@", who));
      const own = ["memory/user/notes.md", "memory/user/2026-02-10.md", "private/a.md", "memory/x.md"];
      for (const file of ["../outside.md", "vault/kept.md", ".env", ...own.map((each) => `agents/@/${each}`)])
        box.write({ [at(file)]: `PRIVATE ${file}` });
      const spellings = listed
        .map(at)
        .flatMap((file) => [file, path.relative(at("agents/@"), file), path.relative(box.dir, file)]);
      box.write({
        [at("agents/@/AGENTS.md")]: ["GUIDE.md", ...spellings].map((file) => `- Read \`${file}\``).join("\n"),
      });
      for (const [from, to] of [["agents/@/MEMORY.md", "vault/kept.md"], ...doors]) {
        box.write({ [at(from)]: null });
        fs.mkdirSync(path.dirname(at(from)), { recursive: true });
        fs.symlinkSync(at(to), at(from));
      }
      for (const agent of [who, "main", undefined]) {
        const text = await told(box, agent, { budget: limit });
        expect(text).not.toContain("PRIVATE");
        expect(text.length).toBeLessThanOrEqual(limit);
      }
      const direct = await told(box, who, { budget: 50_000, direct: true });
      expect(direct).toContain("PRIVATE vault");
      expect(direct).not.toMatch(/PRIVATE (lead|quill|scout|\.)/);
    },
  );
  await fc.assert(property, { seed: 10, numRuns: 80 });
});
