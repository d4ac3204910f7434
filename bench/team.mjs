// What `context --as` costs in a team with a year of logs, and what the silent hook costs there. See docs/performance.md.
//   node bench/team.mjs [--days 365] [--rounds 15]
//
// The team is a lead and two members from the templates, each with a log of 40 lines a day, and one correction a day.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { readOptions } from "./support/options.mjs";
import { budgetTable, describeMachine, interleave, time } from "./support/timing.mjs";
import { Workbench } from "./support/workbench.mjs";

const { days, rounds } = readOptions({ days: 365, rounds: 15 });

const HOOK = fileURLToPath(new URL("../plugin/hook.cjs", import.meta.url));
const ZONE = "America/Los_Angeles";
const BUDGETS = {
  "context --as main": 5.5,
  "context --as scout": 5.5,
  "context --as writer": 5.5,
  "hook.cjs pre-tool-use": 1.6,
};
const calendar = new Intl.DateTimeFormat("en-CA", { timeZone: ZONE });
const dates = Array.from({ length: days }, (_, n) => calendar.format(Date.now() - n * 86_400_000)).reverse();

const bench = new Workbench();
bench.run("git", "init", "-q");
bench.foreman("init", "--layout", "team");
bench.foreman("team", "add", "scout", "--writes", "intel/today.md", "--schedule", "0 8 * * *");
bench.foreman("team", "add", "writer", "--reads", "intel/today.md", "--schedule", "0 17 * * *");
bench.write({
  "USER.md": `# USER\n\n- **Timezone:** ${ZONE}\n`,
  "intel/today.md": "Some news\n",
  "shared-context/FEEDBACK-LOG.md": dates
    .map((day) => `- ${day}: Say where the figures of ${day} came from\n`)
    .join(""),
});
for (const folder of [".", "agents/scout", "agents/writer"]) {
  for (const day of dates) bench.write({ [`${folder}/memory/${day}.md`]: "- Something that happened\n".repeat(40) });
}

const figures = interleave(
  {
    "node -e 0": () => ({ ms: time(() => bench.run(process.execPath, "-e", "0")) }),
    "context --as main": () => load("main"),
    "context --as scout": () => load("scout"),
    "context --as writer": () => load("writer"),
    "hook.cjs pre-tool-use": ordinaryWrite,
  },
  rounds,
);
console.log(`${days} days of logs, medians of ${rounds} rounds; ${describeMachine()}\n`);
console.log(budgetTable(figures, BUDGETS));

function load(name) {
  const ms = time(() => {
    const text = bench.foreman("context", "--as", name);
    if (!text.includes(`figures of ${dates.at(-1)}`)) throw new Error("context left out the newest correction");
  });
  return { ms };
}

function ordinaryWrite() {
  const input = JSON.stringify({ cwd: bench.dir, tool_name: "Write", tool_input: { file_path: "intel/today.md" } });
  const env = { ...bench.env, FOREMAN_AGENT: "scout" };
  const ms = time(() => {
    const { status, stdout } = spawnSync(process.execPath, [HOOK, "pre-tool-use"], { input, env });
    if (status !== 0 || stdout.length > 0) throw new Error("the hook was not silent");
  });
  return { ms };
}
