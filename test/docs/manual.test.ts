// The README's lines that install foreman and start the demo are run in e2e/install.test.ts and in test/hosts.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { blocksOf } from "../support/readme";
import { ROOT, Sandbox } from "../support/sandbox";

const linesOf = (text) =>
  text
    .replace(/as [0-9a-f]{7,}/g, "as COMMIT")
    .replace(/[\d.]+ s$/gm, "TIME")
    .split(/\r?\n/)
    .filter(Boolean);

/** A page may leave lines out. Those that it shows must be printed, in that order. Returns where the shell ended. */
async function runAsWritten(box, commands, shown = "") {
  const { code, stdout, output } = await box.start("sh", ["-ec", `trap 'basename "$PWD"' EXIT\n${commands}`]);
  expect(code, output).toBe(shown.startsWith("Refused") ? 1 : 0);
  const printed = linesOf(stdout);
  expect(
    printed.filter((line) => linesOf(shown).includes(line)),
    output,
  ).toEqual(linesOf(shown));
  return printed.at(-1) === path.basename(box.dir) ? box : box.at(printed.at(-1));
}

test("the README's refusal and pass are real", async () => {
  const box = new Sandbox();
  fs.cpSync(path.join(ROOT, "examples/shop"), box.dir, { recursive: true });
  box.git("init", "-q");
  box.commit();
  const { text } = blocksOf("README.md").find(({ language }) => language === "console");
  const [refusal, pass] = [...text.matchAll(/^\$ (.*)\n([^#$]*)/gm)].map(([, ...parts]) => parts);

  box.edit("src/count.js", "line.quantity", "1").edit("test/count.test.js", /^test\(/m, "test.skip(");
  await runAsWritten(box, ...refusal);
  box.git("restore", ".");
  box.edit("src/count.js", "line) => sum + line.quantity", "{ quantity }) => sum + quantity");
  await runAsWritten(box, ...pass);
  expect(box.git("log", "-1", "--format=%s")).toBe("refactor: simplify count");
});

test("the tutorial works as it is written", async () => {
  let box = new Sandbox();
  const blocks = blocksOf("docs/tutorial.md");
  for (const [at, { language, text }] of blocks.entries()) {
    const shown = blocks[at + 1]?.language === "text" ? blocks[at + 1].text : "";
    if (language === "sh") box = await runAsWritten(box, text, shown);
  }
  expect(box.git("log", "--format=%s")).toBe("docs: add a README\nfeat(cart): add up the cart\nchore: start");
  expect(box.git("status", "--porcelain")).toBe("");
});

test("every link in the manual leads to a file, and to a heading in it", () => {
  const list = ["ls-files", "-co", "--exclude-standard", "README.md", "CONTRIBUTING.md", "docs/*.md"];
  const pages = execFileSync("git", list, { cwd: ROOT, encoding: "utf8" }).trim().split("\n");
  const anchorsIn = (file) =>
    [...fs.readFileSync(file, "utf8").matchAll(/^#+ (.*)$/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = pages.flatMap((page) => {
    const prose = fs.readFileSync(path.join(ROOT, page), "utf8").replace(/^```.*?^```|`[^`\n]*`/gms, "");
    return [...prose.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)].flatMap(([link, target, anchor]) => {
      const file = target ? path.join(ROOT, path.dirname(page), target) : path.join(ROOT, page);
      return fs.existsSync(file) && (!anchor || anchorsIn(file).includes(anchor)) ? [] : `${page}: ${link}`;
    });
  });
  expect(pages).toContain("docs/tutorial.md");
  expect(broken).toEqual([]);
});
