import fc from "fast-check";
import { expect, test } from "vitest";
import { Markdown } from "../../cli/system/markdown/markdown";
import { oneLine } from "../../cli/system/text";
import { correctionsIn } from "../../cli/team/files/corrections";
import {
  entriesIn,
  findRepeat,
  normalizedText,
  withCorrection,
  withMemory,
  withNote,
} from "../../cli/team/files/entries";
import { refuseSecrets } from "../../cli/team/remember";

const DAY = "2026-03-09";
const MARKS = [
  "# ",
  "\n## ",
  "```",
  "~~~",
  "<!--",
  "-->",
  "- ",
  "1. ",
  "---",
  '"',
  "'",
  "`",
  ": ",
  "\\",
  "\r",
  "\u2028",
];
const texts = fc
  .array(fc.constantFrom(...MARKS, "[ ] ", "> ", "2026-01-01: ", " (via x)", "word", "不要", " "), { maxLength: 6 })
  .chain((parts) => fc.nat(parts.length).map((at) => oneLine(parts.toSpliced(at, 0, "novel").join(""))));
const LINES = ["# Title", "## Hard Lessons", "### BAD", "## Notes", "## scout", "### 2026-01-02", `## ${DAY}`, ""];
const files = fc
  .tuple(
    fc.array(fc.constantFrom(...LINES, "- one", "* two", "3. three", "  more", "Prose.", "```", "<!--", "-->"), {
      maxLength: 8,
    }),
    fc.constantFrom("\n", "\r\n"),
    fc.boolean(),
  )
  .map(([lines, eol, isEnded]) => new Markdown(lines.join(eol) + (isEnded ? eol : "")));
const WRITERS = {
  "a log": (file, text) => withNote(file, DAY, text),
  "the notes": (file, text) => withMemory(file, "note", text),
  "the lessons": (file, text) => withMemory(file, "lesson", text),
  "the feedback log": (file, text) => withCorrection(file, text, DAY, "scout"),
};

test.each(Object.keys(WRITERS))(
  "%s gains one entry that is found again, loses no line and gets no forged heading",
  (name) => {
    const property = fc.property(files, texts, (before, text) => {
      const after = WRITERS[name](before, text);
      const lines = after.text.split(before.eol);
      let at = 0;
      for (const line of before.text.split(before.eol).filter(Boolean)) {
        at = lines.indexOf(line, at) + 1;
        expect(at).toBeGreaterThan(0);
      }
      expect(lines.join("")).not.toMatch(/[\r\n]/);
      expect(entriesIn(after)).toHaveLength(entriesIn(before).length + 1);
      expect([findRepeat(before, text), findRepeat(after, text)?.text]).toEqual([
        undefined,
        expect.stringContaining("novel"),
      ]);
      const titles = (file) => file.outline.sections.map(({ title }) => title);
      expect(titles(after)).toEqual(titles(WRITERS[name](before, "plain")));
      expect(after.outline.unclosed).toBe(WRITERS[name](before, "plain").outline.unclosed);
    });
    fc.assert(property, { seed: 10, numRuns: 400 });
  },
);

test.each([
  ["# Log\n\n* 2026-01-01: Old\n", `* ${DAY}: New\n`],
  ["# Log\r\n\r\n### 2026-01-01\r\n- Old", `\r\n\r\n### ${DAY}\r\n\r\n- New\r\n`],
  [`# Log\n\n### ${DAY}\n1. Old\n`, "2. New\n"],
  ["# Log\n\n## For scout\n- 2026-01-01: Old\n", `\n## ${DAY}\n\n- New\n`],
  ["# Log\n\n## For scout\n\n### 2026-01-01\n- Old\n", `\n## ${DAY}\n\n- New\n`],
  [`# Log\n\n## For scout\n\n### ${DAY}\n- Old\n`, `\n## ${DAY}\n\n- New\n`],
  ["# Log\n\n## Entries\n\n- 2026-01-01: Old\n", `- ${DAY}: New\n`],
])("a correction follows the style of %j, and is the newest and for everyone", (before, added) => {
  const after = withCorrection(new Markdown(before), "New", DAY, undefined);
  expect(after.text).toBe(before + added);
  expect(correctionsIn(after).at(-1)).toMatchObject({
    text: "New",
    day: DAY,
    topics: expect.not.arrayContaining(["For scout"]),
  });
});

test("a repeat may differ in case, spacing, date and full stop, but not in a sign", () => {
  expect(normalizedText("2026-01-01: NO  emoji. (via scout)")).toBe(normalizedText("No emoji"));
  expect(findRepeat(new Markdown("# Log\n-\u00a0No\u00a0emoji\n"), "No emoji")).toEqual({ text: "No emoji", line: 2 });
  expect(normalizedText("Keep it > 3")).not.toBe(normalizedText("Keep it < 3"));
});

test.each([
  "password: hunter2",
  "Password: swordfish",
  "the wifi password is Tr0ub4dor",
  "DB_PASSWORD=s3cr3t!",
  '{"api_key": "a81f0c9e77b2"}',
  "数据库密码：abc12345",
  "密码是abc12345",
  "postgres://app:s3cret@db/shop",
  `use ghp_${"a1B2".repeat(9)}`,
])("%s is a secret", (text) => expect(() => refuseSecrets(text)).toThrow(/nothing was written/));

test.each([
  "The password is wrong",
  "Password: never ask for it",
  "The token is in $GITHUB_TOKEN",
  "api key: OPENAI_API_KEY",
  "password: ~/.config/shop/pass",
  "max token: 4096",
  "密码是私事，不要问",
])("%s is no secret", (text) => expect(() => refuseSecrets(text)).not.toThrow());
