import fc from "fast-check";
import { expect, test } from "vitest";
import { splitCommands } from "../../cli/system/shell";
import { shellWord } from "../../cli/system/text";

test.each([
  ['a \'b c\' "d\\"e" f\\ g # h', [["a", "b c", 'd"e', "f g"]]],
  ["a > out 2>&1 b && c <in | d", [["a", "b"], ["c"], ["d"]]],
  ["(cd a; b) || { c; }", [["cd", "a"], ["b"], ["c"]]],
  ["cat <<'END' | a\nit's b\nEND\nc \\\n d", [["cat"], ["a"], ["c", "d"]]],
  ["a test/{b,c}.js '(d)'", [["a", "test/{b,c}.js", "(d)"]]],
])("%j has the commands %j", (script, words) => {
  expect(splitCommands(script).map((command) => command.words)).toEqual(words);
});

test("a quoted word is read back as it was", () => {
  const property = fc.property(fc.array(fc.string({ minLength: 1 })), (words) => {
    expect(splitCommands(["run", ...words].map(shellWord).join(" "))).toEqual([
      { words: ["run", ...words], separator: ";" },
    ]);
  });
  fc.assert(property, { seed: 1 });
});
