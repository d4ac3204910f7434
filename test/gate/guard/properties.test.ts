import fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "../../../cli/gate/guard/source/files";
import { findings, verdict } from "./judge";
import { FILES, JS, PATHS } from "./samples";

const PIECES = String.raw`( ) { } [ ] " ' ${"`"} """ /* */ // # \ / < > : ; , = => @ ! * | && test( it.skip def class
  func fn mod #[test] @Test return if r#" exit( exclude addopts rules __proto__ npm make é`.split(/\s+/);
const noise = fc.string({ unit: fc.constantFrom(...PIECES, " ", "\n", "\n\t", "\r\n"), maxLength: 60, size: "max" });

test("masking keeps every offset, and only blanks", () => {
  fc.assert(
    fc.property(fc.constantFrom(...Object.values(PATHS)), noise, (path, text) => {
      const { uncommented, code } = parse({}, path, () => text).source;
      expect([uncommented.length, code.length]).toEqual([text.length, text.length]);
      expect([...uncommented].every((char, at) => char === " " || char === text[at])).toBe(true);
    }),
  );
});

test("any damage to any file gives well-formed findings", () => {
  const settings = [
    "vitest.config.ts",
    "pyproject.toml",
    "pom.xml",
    "build.gradle",
    ".golangci.yml",
    "ai/capabilities.json",
  ];
  const files = {
    ...FILES,
    ...Object.fromEntries(settings.map((path) => [path, "\n"])),
    Makefile: "test:\n\tpytest\n",
  };
  fc.assert(
    fc.property(noise, fc.nat(400), (text, at) => {
      const damaged = Object.entries(files).map(([path, old]) => [path, old.slice(0, at) + text + old.slice(at)]);
      const edits = { ...Object.fromEntries(damaged), "package.json": { scripts: { test: `jest ${text}` } } };
      const all = findings({ ...files, "package.json": { scripts: { test: "jest" } } }, edits);
      expect(new Set(all.map(({ kind, path }) => kind + path)).size).toBe(all.length);
      expect(all.filter(({ message }) => message.length > 800)).toEqual([]);
    }),
    { numRuns: 40 },
  );
});

test("layout and comments neither make a finding nor hide one", () => {
  const gaps = fc.array(fc.constantFrom("", " ", "\n", "\r\n  ", "/* it.skip( */", " // don't\n"), { minLength: 1 });
  fc.assert(
    fc.property(gaps, (some) => {
      let turn = 0;
      const spread = (text) => text.replace(/[(,{]/g, (char) => char + some[turn++ % some.length]).replaceAll('"', "'");
      expect(verdict(FILES, { [PATHS.js]: spread(JS) })).toBe("");
      expect(verdict(FILES, { [PATHS.js]: spread(JS.replace("(t) =>", "{ skip: true }, $&")) })).toBe("tests-skipped");
    }),
    { numRuns: 15 },
  );
});
