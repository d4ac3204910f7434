import fc from "fast-check";
import { expect, test } from "vitest";
import { ListEditor } from "../../cli/tasks/formats/feature-list/editor";
import { parseList } from "../../cli/tasks/formats/feature-list/schema";
import { feature, listOf } from "../support/project";

const layouts = [
  ...["", "  ", "\t"].map((indent) => (list) => JSON.stringify(list, null, indent)),
  ({ features, metadata }) =>
    `{\n  "features": [\n${features.map((each) => `    ${JSON.stringify(each)}`).join(",\n")}\n  ],\n  "metadata": ${JSON.stringify(metadata)}\n}`,
];
const texts = fc
  .tuple(fc.constantFrom(...layouts), fc.constantFrom("\n", "\r\n"), fc.jsonValue({ maxDepth: 2 }))
  .map(([layout, eol, extra]) =>
    `${layout(listOf([feature("a", { big: "BIG" }), feature("b", { notes: undefined, extra })]))}\n`
      .replace('"BIG"', "12345678901234567890123")
      .replaceAll("\n", eol),
  );

function edited(text, change) {
  const editor = new ListEditor({ ...parseList(text, "list"), source: { text, bom: false } });
  change(editor);
  editor.confirm("list");
  return editor.text;
}

test("a status change alters that word alone", () => {
  fc.assert(
    fc.property(texts, (text) => {
      expect(edited(text, (editor) => editor.set("a", { status: "blocked" }))).toBe(text.replace("failing", "blocked"));
    }),
  );
});

test("a new feature or a first note only inserts bytes, with the file's line ending", () => {
  fc.assert(
    fc.property(texts, fc.string({ unit: "binary" }), fc.boolean(), (text, words, adds) => {
      const after = edited(text, (editor) =>
        adds ? editor.addAll([feature("c", { description: words })]) : editor.note("b", words),
      );
      let at = 0;
      while (at < text.length && text[at] === after[at]) at++;
      expect(after.slice(at + after.length - text.length)).toBe(text.slice(at));
      expect(after).not.toMatch(text.includes("\r\n") ? /(?<!\r)\n/ : /\r/);
    }),
  );
});

test("a repeated key is refused, since the edit would not be read", () => {
  const text = JSON.stringify(listOf([feature("a")])).replace('"notes"', '"status":"failing","notes"');
  expect(() => edited(text, (editor) => editor.set("a", { status: "blocked" }))).toThrow("repeats a key");
});
