// A stand-in implementer that does as <folder>/implementer.json says, and records what it was given.
// The script maps a feature's id, or "*", to its turns. The last turn repeats. A turn has any of:
// `write` (files), `shell`, `say` (for stdout) and `exit`. In the first two, @ID@ is the feature's id,
// and @OUTSIDE@ is the folder.
const { execSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");

const folder = process.argv[2];
const prompt = fs.readFileSync(0, "utf8");
const { FOREMAN_ROLE: role, FOREMAN_FEATURE: feature } = process.env;
const script = JSON.parse(fs.readFileSync(path.join(folder, "implementer.json"), "utf8"));
const record = path.join(folder, "turns.jsonl");
const earlier = fs.existsSync(record) ? fs.readFileSync(record, "utf8").split("\n") : [];
const taken = earlier.filter((line) => line.startsWith(`{"feature":${JSON.stringify(feature)},`)).length;
fs.appendFileSync(record, `${JSON.stringify({ feature, role, prompt, cwd: process.cwd() })}\n`);

const turns = script[feature] ?? script["*"];
const turn = turns[Math.min(taken, turns.length - 1)];
const filled = (text) => text.replaceAll("@ID@", feature).replaceAll("@OUTSIDE@", folder.replaceAll(path.sep, "/"));
for (const [name, content] of Object.entries(turn.write ?? {})) {
  fs.mkdirSync(path.dirname(filled(name)), { recursive: true });
  fs.writeFileSync(filled(name), filled(content));
}
const shell = process.platform === "win32" ? "sh" : "/bin/sh";
if (turn.shell) execSync(filled(turn.shell), { shell, stdio: ["ignore", 2, 2] });
process.stdout.write(typeof turn.say === "object" ? `${JSON.stringify(turn.say)}\n` : (turn.say ?? "Finished.\n"));
process.exitCode = turn.exit ?? 0;
