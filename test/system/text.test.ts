import fc from "fast-check";
import { expect, test } from "vitest";
import { plain } from "../../cli/system/text";

test.each([
  "\u001b[1;38;5;196mword\u001b(B\u001b[m",
  "\u001b[2Jword\u0007",
  "\u001b]8;;file:///a b\u001b\\word\u001b]8;;\u001b\\",
  "\u001b]0;title\u0007\u001b[?25lword",
])("%j keeps its word and nothing else", (text) => {
  expect(plain(text)).toBe("word");
});

test("no control character but a tab or a newline is left", () => {
  const texts = fc.string({ unit: fc.constantFrom(..."\u001b\u009b\u0007\r\n[];1ma\\") });
  fc.assert(fc.property(texts, (text) => !/[^\P{Cc}\n\t]/u.test(plain(text))));
});
