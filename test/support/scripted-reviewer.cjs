// A stand-in reviewer that does as <folder>/<name>.json says, and records what it was given.
// It proves the wiring, and nothing about a model's judgement.
const { execSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");

const [folder, name] = process.argv.slice(2);
const prompt = fs.readFileSync(0, "utf8");
const script = JSON.parse(fs.readFileSync(path.join(folder, `${name}.json`), "utf8"));
const names = fs.readdirSync(".", { recursive: true }).map((file) => file.replaceAll(path.sep, "/"));
const files = names.filter((file) => fs.lstatSync(file).isFile());
const contents = Object.fromEntries((script.read ? files : []).map((file) => [file, fs.readFileSync(file, "utf8")]));
const { FOREMAN_ROLE: role, FOREMAN_FEATURE: feature } = process.env;
const call = { name, prompt, cwd: process.cwd(), files, contents, role, feature };
fs.appendFileSync(path.join(folder, "calls.jsonl"), `${JSON.stringify(call)}\n`);

const shell = process.platform === "win32" ? "sh" : "/bin/sh";
if (script.shell) execSync(script.shell, { shell, stdio: "ignore" });
const numbers = [...(/## Criteria\n\n(.*?)\n\n/s.exec(prompt)?.[1] ?? "").matchAll(/^(\d+)\. (?!run:)/gm)];
const criteria = numbers.map(([, index]) => ({
  index: Number(index),
  met: !script.reject,
  evidence: [{ path: script.evidence ?? "ai/foreman.json", line: 1 }],
  reason: script.reject ?? "It is there.",
  test: script.test,
}));
const { vetoes = [], defects, concerns, contradicts } = script;
const answer = script.answer ?? { criteria, vetoes, defects, concerns, contradicts, summary: "Scripted." };
process.stdout.write((script.echo ? prompt : "") + (script.text ?? JSON.stringify(answer)));
process.exitCode = script.exit ?? 0;
