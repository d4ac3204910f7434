import path from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { fitWithin } from "../../cli/project/context";
import { feature, shop, TOTAL_WORK } from "../support/project";
import { Sandbox, SYSTEM_FOLDERS } from "../support/sandbox";

test("gives a fresh conversation the goal, the counts, its claim, its notes, the last refusal and the log", async () => {
  const box = await shop({ features: [feature("cart.total"), feature("cart.tax")], checks: { test: "false" } });
  await box.ok("note", "Rounding is the hard part");
  await box.foreman("done");
  const { stdout } = await box.ok("context");
  expect(stdout).toMatch(
    /A shop\n0 of 2 passing[\s\S]*You hold cart.total[\s\S]*1\. cart.total works[\s\S]*Rounding[\s\S]*failed with exit 1[\s\S]*Recently/,
  );
  expect(stdout).not.toContain("cart.tax");
  expect((await box.ok("context", "--as", "bob")).stdout).toMatch(/Up next: cart.tax[\s\S]*cart.total is held by/);
});

test("stays under 2,000 characters whatever the list holds, and says what it left out", async () => {
  const long = "word ".repeat(400);
  const fields = {
    description: long,
    acceptance: Array(30).fill(long),
    notes: `${`${long}\n`.repeat(50)}the newest note`,
  };
  const statuses = ["failing", "passing", "blocked", "failed", "needs_review", "deprecated"];
  const features = Array.from({ length: 658 }, (_, n) =>
    feature(`${"f".repeat(36)}${n}`, { status: statuses[n % 6], ...(n === 4 && fields) }),
  );
  const box = await shop({ features, checks: { test: `false ${long}` } });
  box.edit("ai/feature_list.json", "A shop", long);
  for (const _ of [1, 2, 3]) await box.foreman("done");
  const { stdout } = await box.ok("context");
  expect(stdout.length).toBeLessThan(2000);
  expect(stdout).toMatch(/the newest note[\s\S]*Left out.*criteria \(\d+\), notes \(\d+\).*: foreman show f+4/);
  expect((await box.ok("context", "--budget", "400", "--json")).json.text.length).toBeLessThanOrEqual(400);
});

test("sections fit any budget, and every line is either shown or counted as left out", () => {
  const section = fc.record({
    priority: fc.nat(5),
    sizes: fc.array(fc.nat(300), { maxLength: 12 }),
    keep: fc.constantFrom("first", "last"),
  });
  fc.assert(
    fc.property(fc.array(section, { maxLength: 8 }), fc.integer({ min: 300, max: 4000 }), (shapes, budget) => {
      const sections = shapes.map(({ sizes, ...rest }, at) => ({
        ...rest,
        name: `s${at}`,
        heading: "H",
        source: `file${at}`,
        lines: sizes.map((size) => `@${"x".repeat(size)}`),
      }));
      const { text, leftOut } = fitWithin(sections, budget);
      expect(text.length).toBeLessThanOrEqual(budget);
      expect(text.split("@").length - 1 + leftOut.reduce((sum, { lines }) => sum + lines, 0)).toBe(
        sections.flatMap(({ lines }) => lines).length,
      );
      expect(text.includes("Left out")).toBe(leftOut.length > 0);
    }),
  );
});

test("the more important section is served first, wherever it stands", () => {
  const section = (name, priority) => ({ name, priority, lines: [name.repeat(200)], source: `${name}.md` });
  expect(fitWithin([section("a", 2), section("b", 1)], 300)).toMatchObject({
    text: expect.stringMatching(/^b{200}\n\n.*a.md$/),
    leftOut: [{ name: "a" }],
  });
});

test("inside Codex's sandbox, `done` says at once that no reviewer can be reached", async () => {
  const box = await shop({ config: { reviewers: ["gemini"] }, checks: (box) => ({ test: box.tally("test") }) });
  const result = await box.foreman("done", { env: { CODEX_SANDBOX_NETWORK_DISABLED: "1" } });
  expect(result).toMatchObject({
    code: 3,
    stderr: expect.stringMatching(/no reviewer can reach a model[\s\S]*outside the sandbox/),
  });
  expect(box.runs("test")).toBe(0);
});

test.runIf(process.platform === "linux")(
  "inside Claude Code's sandbox, the gate stops before the checks only if no review can be had",
  async () => {
    const box = await shop({
      config: { reviewers: ["codex", "gemini"] },
      checks: (box) => ({ lint: box.tally("lint") }),
    });
    const criteria = [{ index: 1, met: true, evidence: [{ path: "src/cart.js", line: 1 }], reason: "It adds" }];
    const text = JSON.stringify({ criteria, vetoes: [], defects: [], concerns: [], summary: "Good" });
    const answer = JSON.stringify({ type: "item.completed", item: { type: "agent_message", text } });
    const codex = `#!/bin/sh
[ -n "$SANDBOX_RUNTIME" ] && echo "error building bubblewrap command: Read-only file system" >&2 && exit 1
printf '%s\\n' '${answer}'
`;
    box.write({ ...TOTAL_WORK, [`${box.bin}/codex`]: codex });
    const inside = { env: { SANDBOX_RUNTIME: "1" } };
    const { json } = await box.foreman("done", "--json", inside);
    expect([json.outcome, json.step, box.runs("lint")]).toEqual(["unverified", "review", 0]);

    const unsure = await box.write({ [`${box.bin}/gemini`]: "#!/bin/sh\nexit 1\n" }).foreman("done", inside);
    expect(unsure.stderr).toMatch(/excludedCommands.*Running lint/s);

    await box.write({ [`${box.bin}/gemini`]: null }).ok("check");
    await box.ok("done", inside);
  },
);

test("`init` prints a line that gives a terminal `foreman`, where it has none", async () => {
  const box = new Sandbox();
  expect((await box.ok("init", "--json")).json.pathLine).toBeNull();
  box.link("git").link("node", process.execPath).link("sh");
  const env = { PATH: [...SYSTEM_FOLDERS, box.bin].join(path.delimiter) };
  const { pathLine } = (await box.ok("init", "--json", { env })).json;
  expect((await box.start("sh", ["-c", `${pathLine}\nforeman status`], { env })).stdout).toContain("No features yet");
});
