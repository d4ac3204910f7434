// What `context --thread` and `doctor` cost among many workstreams. See docs/performance.md.
//   node bench/workstreams.mjs [--workstreams 1000] [--projects 20] [--rounds 9]
//
// Each workstream has all six files, and each project a structured TICK.md with plain values, so the YAML parser is not
// loaded. One STATUS.md in ten has no date, so `doctor` asks git. Both commands read every brief on every run.
import { readOptions } from "./support/options.mjs";
import { budgetTable, describeMachine, interleave, time } from "./support/timing.mjs";
import { Workbench } from "./support/workbench.mjs";

const { workstreams, projects, rounds } = readOptions({ workstreams: 1000, projects: 20, rounds: 9 });

const BUDGETS = { "context --thread": 6.5, doctor: 16.5 };
const today = new Date().toISOString().slice(0, 10);
const thread = (n) => `discord:${1491150845675000000n + BigInt(n)}`;

const bench = new Workbench();
const numbers = Array.from({ length: workstreams }, (_, n) => n);
for (const n of numbers) bench.write(streamFiles(n));
for (const project of numbers.slice(0, projects)) {
  const tasks = numbers.filter((n) => n % projects === project).map(task);
  bench.write({
    [`projects/p${project}/PROJECT.md`]: `name: p${project}\n`,
    [`projects/p${project}/AGENTS.md`]: "# Agents\n\nWrite plainly.\n",
    [`projects/p${project}/TICK.md`]: `---\nproject: p${project}\n---\n\n## Tasks\n\n${tasks.join("\n")}`,
  });
}
bench.run("git", "init", "-q");
bench.run("git", "add", "-A");
bench.run("git", "commit", "-qm", "chore: start");

const last = workstreams - 1;
const figures = interleave(
  {
    "node -e 0": () => ({ ms: time(() => bench.run(process.execPath, "-e", "0")) }),
    "context --thread": () => sample(["context", "--thread", thread(last)], `Do part ${last} (`),
    doctor: () => sample(["doctor", "--strict"], "All is well."),
  },
  rounds,
);
console.log(`${workstreams} workstreams in ${projects} projects, medians of ${rounds} rounds; ${describeMachine()}\n`);
console.log(budgetTable(figures, BUDGETS));

function sample(args, expected) {
  const ms = time(() => {
    if (!bench.foreman(...args).includes(expected)) throw new Error(`${args[0]} did not print "${expected}"`);
  });
  return { ms };
}

/** One in ten has no date of its own, so that `doctor` has to ask git. */
function streamFiles(n) {
  const identity = `project: p${n % projects}\nworkstream: part-${n}\nowner: bench\ncreated: ${today}`;
  const files = {
    "BRIEF.md": `# BRIEF\n\nthread_id: ${thread(n)}\n${identity}\n\n## Objective\n\nBuild part ${n}.\n\n## Scope\n\n### Includes\n- The part\n\n### Excludes\n- The others\n\n## Related resources\n- \`RESOURCES.md\`\n`,
    "STATUS.md": `# STATUS\n\nPhase: Building\nNext: Test part ${n}\nOwner: bench\nBlockers: None\n${n % 10 ? `Updated: ${today}\n` : ""}`,
    "MEMORY.md": `# MEMORY\n\n${"- Something that was learnt\n".repeat(30)}`,
    "DECISIONS.md": "# DECISIONS\n",
    "STAKEHOLDERS.md": "# STAKEHOLDERS\n",
    "RESOURCES.md": "# RESOURCES\n",
  };
  const folder = `projects/p${n % projects}/workstreams/part-${n}`;
  return Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text]));
}

function task(n) {
  const data = `id: TASK-${n}\nstatus: todo\npriority: medium\nclaimed_by: null\ntags:\n  - part-${n}\nhistory:\n  - ts: ${today}\n    who: "@bench"\n    action: created`;
  return `### TASK-${n} · Do part ${n}\n\n\`\`\`yaml\n${data}\n\`\`\`\n`;
}
