import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Markdown } from "../../cli/system/markdown/markdown";
import { inline, isUnset, meansNone } from "../../cli/system/markdown/values";

const LABELS = ["next action", "下一步"];
/** `@` is where the value stands. */
const SHAPES = [
  "next_action: @",
  "Next-Action:@",
  "- next action: @",
  "**Next action:** @",
  "- **Next action:** @",
  "- **下一步**：@",
  "- 下一步：`@`",
  "- 下一步：`@`（已确认）",
  'next_action: "@"',
  "next_action: '@'",
  "next_action: @ <!-- one line -->",
  "next_action: |\n  @",
  "next_action:\n  - @",
  "**Next action:**\n- @",
  "## Next action\n\n@",
  "## 下一步\n<!-- a hint -->\n- [ ] @",
];
const DECOYS = "<!--\nnext_action: hidden\n-->\n```\nnext_action: fenced\n```\nnext_action_owner: other\n";
const fileOf = (shape, value, eol = "\n") =>
  `# STATUS: next action\n${DECOYS}\n${shape.replace("@", () => value)}\n\n## Other\nowner: Kim\n`.replaceAll(
    "\n",
    eol,
  );
const hostile = fc
  .array(
    fc.constantFrom(
      ..."\n|\r\n|# |## Other|owner: |：|```|<!--|-->|\"|'|`|- |**|\\|>|a|字| |[x] |---|//".split("|"),
      "|",
    ),
    {
      maxLength: 8,
    },
  )
  .map((parts) => parts.join(""))
  .filter((text) => inline(text) !== "");

describe.each(SHAPES)("%j", (shape) => {
  test.each(["\n", "\r\n", "\r"])("is read, and edited in place, with %j", (eol) => {
    const file = new Markdown(fileOf(shape, "ship it", eol));
    expect(file.value(LABELS)).toBe("ship it");
    expect(file.set(LABELS, "rest 一下").text).toBe(fileOf(shape, "rest 一下", eol));
  });

  test("keeps all other bytes, and forges nothing, whatever the text", () => {
    const [before, after] = fileOf(shape, "\0").split("\0");
    const file = new Markdown(fileOf(shape, "old"));
    const shapeOf = ({ outline }) => [outline.fields, outline.sections].map((all) => all.map(({ key }) => key));
    const holds = (text) => {
      const edited = file.set(LABELS, text);
      expect([edited.text.startsWith(before), edited.text.endsWith(after)]).toEqual([true, true]);
      expect(shapeOf(edited)).toEqual(shapeOf(file));
      const wanted = shape.includes("`@`") ? inline(text).replaceAll("`", "'") : inline(text);
      expect(edited.value(LABELS)).toBe(isUnset(wanted) ? undefined : wanted);
    };
    fc.assert(fc.property(hostile, holds), { numRuns: 150 });
  });
});

test("the first match wins, and ids stay strings", () => {
  const file = new Markdown("---\nthread_id: 1234567890123456789\n---\nthread_id: 1700000000.000100\n");
  expect(file.value(["thread id"])).toBe("1234567890123456789");
  expect(file.set(["thread id"], "99").text).toContain('---\nthread_id: "99"\n---');
});

test("placeholders are unset", () => {
  const unset = [
    "",
    "null",
    "-",
    "—",
    "TBD",
    "(define)",
    "[name]",
    "{{X}}",
    "YYYY-MM-DD",
    "TASK-xxx-name",
    "a | b | c",
  ];
  expect(unset.filter((value) => !isUnset(value))).toEqual([]);
  expect(["None", "(none)", "无", "无。"].filter((value) => !meansNone(value) || isUnset(value))).toEqual([]);
  expect(["[docs](a.md)", "none left", "0"].filter(meansNone)).toEqual([]);
});

test.each([
  ["a:\nb: 2\n", "a: 1\nb: 2\n"],
  ["- a：\n- b：2\n", "- a：1\n- b：2\n"],
  ["a: long\n  and wrapped\nb: 2", "a: 1\nb: 2"],
  ["## A\n\n## B\n", "## A\n\n1\n\n## B\n"],
  ["## A\none\ntwo\n\nUpdated: today\n", "## A\n1\n\nUpdated: today\n"],
])("setting a in %j gives %j", (before, after) => {
  expect(new Markdown(before).set(["a"], "1").text).toBe(after);
});

test("setting or adding a field keeps every other line, and a new field takes none as its own", () => {
  const head = fc.constantFrom("a: old", "a:", "- a: old", "**a:** `old`", "a: |");
  const starts = fc.array(fc.constantFrom("- ", "- [ ] ", "1. ", "  - ", "  ", "  b: ", "", "\n- ", "\n  ", "## "));
  fc.assert(
    fc.property(head, starts, (first, rest) => {
      const below = rest.map((start, at) => `${start}line ${at}\n`).join("");
      const file = new Markdown(`${first}\n${below}`);
      const field = file.field(["a"]);
      for (const edited of [file.setField(field, "new"), file.setFirstLine(["a"], "new")])
        expect([edited.field(["a"]).value, edited.text.replace(/.*\n/, "")]).toEqual(["new", below]);
      for (const value of ["", "new"]) {
        const added = file.addField(field, "z", value);
        expect(added.field(["z"]).below).toEqual([]);
        expect(added.removeLine(added.field(["z"]).line).text).toBe(file.text);
      }
    }),
  );
  expect(new Markdown("## A\nold\nwhy\n").setFirstLine(["a"], "new").text).toBe("## A\nnew\nwhy\n");
});

test("a new field is written as its neighbour is, and an open fence does not swallow what is appended", () => {
  const file = new Markdown("- **任务 ID**：`T-1`\r\n");
  expect(file.addField(file.field(["任务ID"]), "状态", "new").text).toBe(
    "- **任务 ID**：`T-1`\r\n- **状态**：`new`\r\n",
  );
  expect(new Markdown("```\ncode").append(["a: 1"]).value(["a"])).toBe("1");
});
