// What `status` costs at the root of a company: a board, a team, workstreams and code. See docs/performance.md.
//   node bench/company.mjs [--tasks 1000] [--projects 20] [--rounds 9]
//
// The board is that of board.mjs. Each project also has two workstreams, and every fourth a code project. The team is a
// lead and four scheduled members in a named time zone.
import assert from "node:assert";
import fs from "node:fs";
import path from "node:path";
import { largeBoard, numbered, range } from "./support/board.mjs";
import { readOptions } from "./support/options.mjs";
import { budgetTable, describeMachine, interleave, time } from "./support/timing.mjs";
import { Workbench } from "./support/workbench.mjs";

const { tasks, projects, rounds } = readOptions({ tasks: 1000, projects: 20, rounds: 9 });

const BUDGETS = { status: 8 };
const MEMBERS = ["scout", "writer", "editor", "tester"];
const FEATURES = 50;
const folders = range(projects).map((n) => `10-projects/${numbered("PRJ", n)}`);
const codeFolders = folders.filter((_, n) => n % 4 === 0).map((folder) => `${folder}/code`);

const bench = new Workbench();
largeBoard(bench, { tasks, projects, executors: 10 });
addTeam();
for (const folder of folders)
  bench.write({ ...workstream(folder, "plan", "None"), ...workstream(folder, "launch", "No date") });
for (const folder of codeFolders) bench.write(codeProject(folder));
bench.run("git", "init", "-q");
bench.run("git", "add", "-A");
bench.run("git", "commit", "-qm", "chore: start");

const figures = interleave(
  {
    "node -e 0": () => ({ ms: time(() => bench.run(process.execPath, "-e", "0")) }),
    status: () => overview("status"),
    context: () => overview("context"),
  },
  rounds,
);
console.log(`${tasks} tasks in ${projects} projects, medians of ${rounds} rounds; ${describeMachine()}\n`);
console.log(budgetTable(figures, BUDGETS));

/** The output must count every task, workstream, code project and late member. */
function overview(verb) {
  let text;
  const ms = time(() => {
    text = bench.foreman(verb);
  });
  const expected = [
    `Board: ${tasks} tasks`,
    `Workstreams: ${2 * projects} in ${projects} projects, ${projects} blocked`,
    `${projects + codeFolders.length} blocked,`,
    `${MEMBERS.length} scheduled, 1 late`,
  ];
  for (const words of expected) assert(text.includes(words), `${verb} did not say "${words}":\n${text}`);
  return { ms };
}

/** Each member has a daily schedule and 30 logs. The first has written nothing for a week. */
function addTeam() {
  const entry = (name) => [name, { writes: [`intel/${name}.md`], schedule: "0 8 * * *" }];
  bench.write({
    "SOUL.md": "# The lead\n",
    "AGENTS.md": "# Rules\n",
    "USER.md": "- Timezone: Europe/Berlin\n",
    "ai/foreman.json": { version: 1, team: Object.fromEntries(MEMBERS.map(entry)) },
  });
  for (const name of MEMBERS) {
    bench.write({ [`agents/${name}/SOUL.md`]: `# ${name}\n`, [`intel/${name}.md`]: "News\n" });
    for (const day of range(30))
      bench.write({ [`agents/${name}/memory/2026-01-${String(day + 1).padStart(2, "0")}.md`]: "- Worked\n" });
  }
  const weekAgo = new Date(Date.now() - 7 * 86_400_000);
  for (const file of [`agents/${MEMBERS[0]}/SOUL.md`, `intel/${MEMBERS[0]}.md`])
    fs.utimesSync(path.join(bench.dir, file), weekAgo, weekAgo);
}

function workstream(project, name, blockers) {
  const folder = `${project}/workstreams/${name}`;
  return {
    [`${folder}/BRIEF.md`]: `# ${name}\n\nObjective: Finish it\n`,
    [`${folder}/STATUS.md`]: `# ${name}\n\nPhase: Started\nNext: Go on\nBlockers: ${blockers}\nUpdated: 2026-01-01\n`,
  };
}

/** Its first feature is blocked. */
function codeProject(folder) {
  const features = range(FEATURES).map((n) => ({
    id: `part.${n}`,
    description: `Build part ${n}`,
    module: "part",
    priority: n + 1,
    status: n === 0 ? "blocked" : "failing",
    acceptance: ["It works", "It has a test"],
  }));
  return {
    [`${folder}/package.json`]: { name: "site" },
    [`${folder}/ai/feature_list.json`]: { features, metadata: { projectGoal: "A site" } },
    ...Object.fromEntries(range(20).map((n) => [`${folder}/src/part${n}/index.js`, "exports.part = 1;\n"])),
  };
}
