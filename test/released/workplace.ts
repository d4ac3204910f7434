import path from "node:path";
import { CLI, Sandbox } from "../support/sandbox";

/** Set by record.mjs. The tests then run the released build, and write down what it does. */
export const RECORDING = Boolean(process.env.RECORD_WITH);

// Both are custom agents as a user of 0.10.8 would write them, so they must not change with foreman.
const REVIEWER = '#!/bin/sh\ncat > /dev/null\ncat "$HOME/answer.json"\n';
const IMPLEMENTER = `#!/bin/sh
grep -qF "$FOREMAN_FEATURE" && test "$FOREMAN_ROLE" = implementer || exit 1
. "$HOME/turn.sh"
`;

/** A sandbox with two custom agents on its PATH: the reviewer `acme`, and the implementer `builder`. */
export class Workplace extends Sandbox {
  constructor() {
    super("shop");
    this.cli = process.env.RECORD_WITH ?? CLI;
    this.env.TZ = "UTC";
    this.link("foreman", this.cli);
    this.write({ "../bin/acme": REVIEWER, "../bin/builder": IMPLEMENTER });
    this.review(true).turn('echo made > "$FOREMAN_FEATURE.txt"');
  }

  /** What `acme` prints from now on. */
  answer(json) {
    return this.write({ [path.join(this.home, "answer.json")]: json });
  }

  /** Makes `acme` judge the first criterion, with that file as its evidence. */
  review(met, file = "README.md") {
    const criterion = { index: 1, met, evidence: [{ path: file, line: 1 }], reason: "I looked." };
    return this.answer({ criteria: [criterion], vetoes: [], summary: "Read it all." });
  }

  /** The shell commands that `builder` runs from now on. */
  turn(commands) {
    return this.write({ [path.join(this.home, "turn.sh")]: `${commands}\n` });
  }

  /** Writes settings that name the two agents. */
  settings(more = {}) {
    const agents = { acme: { command: ["acme"], vendor: "acme" }, builder: { command: ["builder"], vendor: "other" } };
    return this.write({
      "ai/foreman.json": { version: 1, reviewers: ["acme"], implementer: "builder", agents, ...more },
    });
  }
}

export const nodeTest = (name, condition) =>
  `const assert = require("node:assert");\nconst { test } = require("node:test");\nconst cart = require("../src/cart");\n\ntest("${name}", () => {\n  assert.ok(${condition});\n});\n`;

const COUNT = "exports.count = (items) => items.length;\n";

/** A project with one real test. */
export const SHOP = {
  "README.md": "# A shop\n",
  "package.json": { name: "shop", private: true, scripts: { test: "node --test" } },
  "src/cart.js": COUNT,
  "test/count.test.js": nodeTest("counts items", "cart.count([1, 2]) === 2"),
};

/** Work on `cart.total`, with its test. The test fails unless `start` is 0. */
export const totalWork = (start = 0) => ({
  "src/cart.js": `${COUNT}exports.total = (prices) => prices.reduce((sum, price) => sum + price, ${start});\n`,
  "test/total.test.js": nodeTest("adds prices", "cart.total([2, 3]) === 5"),
});

/** A light feature that passes once `<id>.txt` has content, as after a usual turn of `builder`. */
export const fileFeature = (id, more = {}) => ({
  id,
  description: `Write ${id}`,
  acceptance: [`run: \`test -s ${id}.txt\``],
  tier: "light",
  ...more,
});

/** Makes the test check start Node itself, which takes half the time. */
export const skipNpm = (box) =>
  box.edit("ai/capabilities.json", '"testCommand": "npm test"', '"testCommand": "node --test"');

/** Sets up a project with these files and features, and commits it. */
export async function startProject(box, features, files = { "README.md": "# A shop\n" }) {
  await box.write(files).ok("init", "A shop");
  if (files["package.json"]) skipNpm(box);
  await box.settings().ok("add", "--from", "-", { input: JSON.stringify({ features }) });
  box.commit("chore: start");
}

export const TICK = `---
project: bakery
next_id: 3
---

## Tasks

### TASK-001 · Write the menu

\`\`\`yaml
id: TASK-001
status: todo
claimed_by: null
\`\`\`

> - [ ] The menu names a cake

### TASK-002 · Price the menu

\`\`\`yaml
id: TASK-002
status: todo
claimed_by: null
depends_on: [TASK-001]
\`\`\`

> - [ ] The menu has prices
`;
