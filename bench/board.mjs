// What `next --as` and `doctor` cost on a board with many tasks. See docs/performance.md.
//   node bench/board.mjs [--tasks 1000] [--projects 20] [--executors 10] [--rounds 9]
//
// Of the tasks, 40% are archived with a report and no receipt, so that `doctor` reads every report; 20% each are new
// and assigned, and 10% each done and failed. Each `next` must claim a new task, which is then failed, untimed.
import { largeBoard } from "./support/board.mjs";
import { readOptions } from "./support/options.mjs";
import { budgetTable, describeMachine, interleave, time } from "./support/timing.mjs";
import { Workbench } from "./support/workbench.mjs";

const { tasks, projects, executors, rounds } = readOptions({ tasks: 1000, projects: 20, executors: 10, rounds: 9 });

const BUDGETS = { "next --as": 5.5, doctor: 16.5 };

const bench = new Workbench();
largeBoard(bench, { tasks, projects, executors });
bench.run("git", "init", "-q");
bench.run("git", "add", "-A");
bench.run("git", "commit", "-qm", "chore: start");

const claimed = new Set();
const figures = interleave(
  {
    "node -e 0": () => ({ ms: time(() => bench.run(process.execPath, "-e", "0")) }),
    "--version": () => ({ ms: time(() => bench.foreman("--version")) }),
    "next --as": claim,
    doctor: () => ({ ms: time(() => bench.foreman("doctor", "--strict")) }),
  },
  rounds,
);
console.log(`${tasks} tasks in ${projects} projects, medians of ${rounds} rounds; ${describeMachine()}\n`);
console.log(budgetTable(figures, BUDGETS));

/** The task is given up afterwards, or the next call would only resume it. */
function claim() {
  let id;
  const ms = time(() => {
    id = JSON.parse(bench.foreman("next", "--as", "robot-0", "--json")).feature?.id;
  });
  if (!id || claimed.has(id)) throw new Error("next claimed no new task: give more --tasks or fewer --rounds");
  claimed.add(id);
  bench.foreman("fail", id, "-r", "Measured", "--as", "robot-0");
  return { ms };
}
