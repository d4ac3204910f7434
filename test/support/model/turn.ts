import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

/** The test's side of implementer.sh: holds a turn open, and has the implementer run scripts in its own environment. */
export class Turn {
  scripts = 0;

  constructor(folder) {
    this.folder = folder;
    this.endFile = path.join(folder, "end");
  }

  /** Waits for the turn to begin. False where the run ends with no turn. */
  async begins({ child }) {
    this.child = child;
    if (!(await this.answered())) return false;
    [this.feature, this.cwd] = fs.readFileSync(path.join(this.folder, "place"), "utf8").split("\n");
    return true;
  }

  async run(script) {
    const draft = path.join(this.folder, "draft");
    fs.writeFileSync(draft, script);
    fs.renameSync(draft, path.join(this.folder, `${++this.scripts}.sh`));
    if (!(await this.answered())) throw new Error("The run ended in the middle of a turn.");
  }

  end() {
    if (fs.existsSync(this.folder)) fs.writeFileSync(this.endFile, "");
  }

  async answered() {
    while (!fs.existsSync(path.join(this.folder, `${this.scripts}.done`))) {
      if (this.child.exitCode !== null || this.child.signalCode !== null) return false;
      await sleep(15);
    }
    return true;
  }
}
