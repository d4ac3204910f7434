import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { fileWords, whyUnsafe } from "../../cli/gate/suites/file-words";
import { shop } from "../support/project";
import { Sandbox } from "../support/sandbox";

test.each([
  ['echo "{files}"', "src/$(touch RAN).js", "Rename that file"],
  ["sh -c 'echo {files}'", "src/a b.js", "outside all quotes"],
  ["FILES={files} true", "src/b.js", "where a program is expected"],
])("%s gives way to the full check for %s", async (affected, name, remedy) => {
  const config = { checks: { test: { affected } } };
  const box = await shop({ files: { "src/cart.js": "\n" }, checks: { test: "true" }, config });
  const { json, stderr } = await box.write({ [name]: "\n" }).ok("check", "--json");
  expect([json.checks[0].command, box.exists("RAN")]).toEqual(["true", false]);
  expect(stderr).toContain(remedy);
});

test("a name that is filled in arrives as it is, however {files} is quoted", () => {
  const { dir: cwd, env } = new Sandbox();
  const template = fc.constantFrom(
    ...["echo {files}", 'echo "{files}"', "echo '{files}'", "sh -c 'echo {files}'", 'sh -c "echo {files}"'],
    ...["eval echo {files}", `sh -c 'echo "$@"' sh {files}`, 'F="{files}"; echo "$F"', "cat <<E\n{files}\nE"],
  );
  const piece = fc.constantFrom(
    "a",
    "é",
    ".js",
    " x",
    "[id]",
    "(g)",
    "$id",
    "$(true)",
    "`true`",
    ";true",
    "'",
    '"',
    "\n",
  );
  const name = fc.array(piece, { maxLength: 2 }).map((pieces) => `src/${pieces.join("")}`);
  const property = fc.property(template, name, (text, file) => {
    fc.pre(whyUnsafe(text, [file]) === undefined);
    const command = text.replace("{files}", () => fileWords([file]));
    expect(execFileSync("sh", { cwd, env, input: command }).toString()).toBe(`${file}\n`);
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
});
