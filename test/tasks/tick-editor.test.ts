import fc from "fast-check";
import { expect, test } from "vitest";
import { oneLine } from "../../cli/system/text";
import { tickFormat } from "../../cli/tasks/formats/tick/editor";
import { BOARDS } from "../support/boards";
import { feature } from "../support/project";

const PIECES = [
  "tart",
  "菜单",
  "status: done",
  "claimed_by: @x",
  "```",
  "<!--",
  "# ",
  '"',
  "\\",
  "$&",
  "|",
  "\n- [x] ",
];
const words = fc.array(fc.constantFrom(...PIECES), { maxLength: 4 }).map((some) => `A ${some.join(" ")} pie`);
const steps = fc.array(
  fc.tuple(fc.constantFrom("claim", "release", "note", "add", "passing", "blocked", "failing"), words),
  { maxLength: 6 },
);

test.each(Object.keys(BOARDS))("any edits of a %s board read back as meant, and spare another's task", (dialect) => {
  const { text: original, ids } = BOARDS[dialect];
  const [id, other] = ids;
  const read = (text) => tickFormat.parse(text, "board");
  const task = (text, wanted) => read(text).features.find((each) => each.id === wanted);
  fc.assert(
    fc.property(steps, fc.constantFrom("\n", "\r\n"), (all, eol) => {
      let text = original.replace(/\r?\n/g, eol);
      for (const [at, [step, said]] of all.entries()) {
        const editor = tickFormat.editor({ ...read(text), source: { text, bom: false } }, "board", "baker");
        const description = `${at} ${said.replace("<!--", "")}`;
        const added = editor.idFor({ id: "new", description });
        if (step === "add") editor.addAll([feature(added, { description, acceptance: ["It is: baked"] })]);
        else if (step === "note") editor.note(id, said);
        else if (step === "claim" || step === "release") editor[step](id);
        else editor.set(id, { status: step });
        editor.confirm();
        text = editor.text;

        const { notes, status, claimedBy } = task(text, id);
        if (step === "add") expect(task(text, added).acceptance).toEqual(["It is: baked"]);
        else if (step === "note") expect(notes.replaceAll("<\\!--", "<!--")).toContain(oneLine(said));
        else if (step === "claim" || step === "release") expect(claimedBy !== undefined).toBe(step === "claim");
        else expect(status).toBe(step);
        expect(task(text, id).acceptance).toEqual(task(original, id).acceptance);
        expect(task(text, other)).toEqual(task(original, other));
        expect(new Set(text.match(/\r?\n/g))).toEqual(new Set([eol]));
      }
    }),
    { seed: 9, numRuns: 60 },
  );
});

test("a no-break space hides no task", () => {
  const ids = (text) => tickFormat.parse(text.replaceAll(" ", "\u00a0"), "board").features.map(({ id }) => id);
  expect(ids("## TASK-001: Bake\n")).toEqual(["TASK-001"]);
  expect(ids("- [ ] Bake bread\n")).toEqual(["bake-bread"]);
});
