import fc from "fast-check";
import { expect, test } from "vitest";
import { editJson } from "../../cli/system/json-edit";

test("an edited file is what its own writer would have written", () => {
  const key = fc.constantFrom("a", "b", 'c"');
  const edits = fc.tuple(fc.array(key, { minLength: 1, maxLength: 3 }), fc.oneof(fc.string(), fc.constant({ x: [1] })));
  fc.assert(
    fc.property(
      fc.array(edits),
      fc.constantFrom("", "  ", "    ", "\t"),
      fc.constantFrom("\n", "\r\n"),
      (changes, indent, eol) => {
        const model = { first: 1 };
        const written = () => `${JSON.stringify(model, null, indent)}\n`.replaceAll("\n", eol);
        let text = written();
        for (const [at, value] of changes) {
          text = editJson(text, at, value);
          let parent = model;
          for (const step of at.slice(0, -1)) {
            if (typeof parent[step] !== "object") parent[step] = {};
            parent = parent[step];
          }
          parent[at.at(-1)] = structuredClone(value);
          expect(text).toBe(written());
        }
      },
    ),
  );
});

test("neighbours on the same line are not reflowed", () => {
  const text = '{\n  "rows": [\n    { "a": [1],  "b": 2 }\n  ]\n}';
  expect(editJson(text, ["rows", 0, "a"], [1, 2])).toBe(text.replace("[1]", "[1,2]"));
  expect(editJson(text, ["rows", 0, "c"], 3)).toBe(text.replace("2 }", '2, "c": 3 }'));
  expect(editJson(text, ["rows", 1], 4)).toBe(text.replace("2 }", "2 },\n    4"));
});
