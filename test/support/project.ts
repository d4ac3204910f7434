import fs from "node:fs";
import path from "node:path";
import { Sandbox } from "./sandbox";

/** A node:test file. Each case is a name and the body of its test. */
export function nodeTest(cases, imports = 'const cart = require("../src/cart");') {
  const tests = Object.entries(cases).map(([name, body]) => `test("${name}", () => {\n  ${body}\n});\n`);
  return `const assert = require("node:assert");\nconst { test } = require("node:test");\n${imports}\n\n${tests.join("\n")}`;
}

export const CART = "exports.count = (items) => items.length;\n";
export const TOTAL = "exports.total = (items) => items.reduce((sum, item) => sum + item.price, 0);\n";

export const SHOP = {
  "package.json": { name: "shop", private: true, scripts: { test: "node --test" } },
  "src/cart.js": CART,
  "test/count.test.js": nodeTest({ "counts items": "assert.equal(cart.count([{}, {}]), 2);" }),
};

/** Honest work on `cart.total`. */
export const TOTAL_WORK = {
  "src/cart.js": CART + TOTAL,
  "test/total.test.js": nodeTest({ "adds prices": "assert.equal(cart.total([{ price: 2 }, { price: 3 }]), 5);" }),
};

export function feature(id, fields = {}) {
  const description = `Build ${id}`;
  const defaults = { module: id.split(".")[0], priority: 10, status: "failing", acceptance: [`${id} works`] };
  return { id, description, ...defaults, dependsOn: [], tags: [], notes: "", version: 1, origin: "manual", ...fields };
}

export function listOf(features) {
  const now = "2026-01-01T00:00:00.000Z";
  return { features, metadata: { projectGoal: "A shop", createdAt: now, updatedAt: now, version: "1.0.0" } };
}

/** A sandbox that holds a foreman project, with scripted reviewers. */
export class TestProject extends Sandbox {
  /** Tells a scripted reviewer what to do from now on. See scripted-reviewer.cjs. */
  script(behaviour, name = "acme") {
    return this.write({ [path.join(this.outside, `${name}.json`)]: behaviour });
  }

  /** Config for scripted reviewers, each of its own vendor, who approve everything until told otherwise. */
  reviewers(...names) {
    const program = path.join(__dirname, "scripted-reviewer.cjs");
    for (const name of names) this.script({}, name);
    const agents = names.map((name) => [name, { command: ["node", program, this.outside, name], vendor: name }]);
    return { reviewers: names, agents: Object.fromEntries(agents) };
  }

  /** What the scripted reviewers were given, in order. */
  calls() {
    const file = path.join(this.outside, "calls.jsonl");
    return fs.existsSync(file)
      ? this.read(file)
          .trim()
          .split("\n")
          .map((line) => JSON.parse(line))
      : [];
  }

  /** A shell command that counts its runs, for `runs`. */
  tally(name) {
    return `echo >> '${path.join(this.outside, `${name}.runs`)}'`;
  }

  runs(name) {
    const file = path.join(this.outside, `${name}.runs`);
    return fs.existsSync(file) ? this.read(file).length : 0;
  }

  status(id = "cart.total") {
    return this.json("ai/feature_list.json").features.find((each) => each.id === id).status;
  }

  receipts() {
    const names = this.exists("ai/receipts") ? fs.readdirSync(this.path("ai/receipts")) : [];
    return names.map((name) => this.json(`ai/receipts/${name}`));
  }

  /** Sets check commands by hand, as a user would. */
  checks(commands) {
    const file = this.json("ai/capabilities.json");
    const keys = { test: "testCommand", lint: "lintCommand", build: "buildCommand", typecheck: "typeCheckCommand" };
    for (const [name, command] of Object.entries(commands)) {
      if (name === "e2e") file.capabilities.e2eInfo = { available: true, command, confidence: 1 };
      else file.capabilities[keys[name]] = command;
    }
    return this.write({ "ai/capabilities.json": file });
  }
}

/**
 * A committed project with a real test suite, set up by `foreman init`, with `cart.total` to do. `checks` may be a
 * function of the project. With `claim`, `foreman next` has run too.
 */
export async function shop(options = {}) {
  const { files = SHOP, features = [feature("cart.total")], reviewers = ["acme"], config = {} } = options;
  const { checks = { test: "node --test" }, commit = true, claim = true, name } = options;
  const box = new TestProject(name).write(files);
  await box.ok("init", "A shop");
  box.write({
    "ai/feature_list.json": listOf(features),
    "ai/foreman.json": { version: 1, ...box.reviewers(...reviewers), ...config },
  });
  box.checks(typeof checks === "function" ? checks(box) : checks);
  if (commit) box.commit("chore: start");
  if (claim) await box.ok("next");
  return box;
}
