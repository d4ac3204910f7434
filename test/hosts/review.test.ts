import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { Sandbox } from "../support/sandbox";
import { DUMMY_KEY, install } from "./support/hosts";
import { startModel } from "./support/model-server";
import { CRITERION, finishedWork, receipts, SOLUTION, statusOf, verdict } from "./support/project";
import { TOKENS } from "./support/protocols/usage";

const DAILY_QUOTA = {
  "@type": "type.googleapis.com/google.rpc.QuotaFailure",
  violations: [{ quotaId: "GenerateRequestsPerDayPerProjectPerModel" }],
};

const DEFECT = {
  path: "src/cart.js",
  line: 1,
  kind: "wrong-result",
  input: 'total(["2", "3"])',
  expected: "5",
  got: '"023"',
  test: {
    path: "test/text-prices.test.js",
    content: `const assert = require("node:assert");
// A form sends "2", not 2: see C:\\shop, $PRICE and €.
require("node:test")("adds prices given as text", () => {
\tassert.strictEqual(require("../src/cart.js").total(["2", "3"]), 5);
});
`,
  },
};

const HOSTS = [
  { name: "codex", vendor: "openai", next: "gemini", limit: { type: "usage_limit_reached" } },
  { name: "gemini", vendor: "google", next: "claude", limit: { status: "RESOURCE_EXHAUSTED", details: [DAILY_QUOTA] } },
  { name: "claude", vendor: "anthropic", next: "codex", limit: { type: "rate_limit_error" } },
];

describe.each(HOSTS)("$name as the reviewer", ({ name, vendor, next, limit }) => {
  async function reviewedBy(script, config, files) {
    const model = await startModel(script);
    const box = await finishedWork({ reviewers: [name], ...config }, files);
    install[name](box, model.url);
    return { box, requests: model.requests };
  }

  test("passes work, which is committed with a receipt naming it", async () => {
    const { box, requests } = await reviewedBy(verdict(true), { agents: { [name]: { model: "chosen-model" } } });
    await box.ok("done", "--json");

    expect(requests[0].model).toBe("chosen-model");
    expect(requests[0].text).toContain(CRITERION);
    expect(requests[0].text).toContain("prices.reduce");
    expect(receipts(box)).toMatchObject([{ reviews: [{ reviewer: name, vendor, model: "chosen-model" }] }]);
    expect(statusOf(box)).toBe("passing");
    expect(box.git("show", "--name-only", "--format=")).toContain("src/cart.js");
    expect(box.git("status", "--porcelain")).toBe("");
  });

  test("rejects work, and the next reviewer is not asked for a second opinion", async () => {
    const { box } = await reviewedBy(verdict(false, "Discounts are ignored"), { reviewers: [name, next] });
    const second = await startModel(verdict(true));
    install[next](box, second.url);
    const head = box.git("rev-parse", "HEAD");
    const result = await box.foreman("done", "--json");

    expect(result.code, result.output).toBe(1);
    expect(result.stdout).toContain("Discounts are ignored");
    expect(second.requests).toEqual([]);
    expect([box.git("rev-parse", "HEAD"), statusOf(box), receipts(box)]).toEqual([head, "failing", []]);
  });

  test("reports a defect whose test is run red and handed over whole, and passes the repair", async () => {
    const { box, requests } = await reviewedBy([verdict(true, "Summed", [DEFECT]), verdict(true)]);
    const result = await box.foreman("done", "--json");

    expect(result.code, result.output).toBe(1);
    expect(requests).toHaveLength(1);
    expect(JSON.stringify(requests[0].body)).toContain("anyOf");
    expect(result.json.reviews[0].defects).toMatchObject([{ ...DEFECT, testRun: { result: "red" } }]);
    expect(result.json.tests).toEqual([DEFECT.test]);

    box.write({
      [DEFECT.test.path]: DEFECT.test.content,
      "src/cart.js": SOLUTION.replace("+ price", "+ Number(price)"),
    });
    await box.ok("done", "--json");
    expect(box.git("ls-files")).toContain(DEFECT.test.path);
  });

  test("passes work with an answer that has no defects, concerns or tests", async () => {
    const criteria = [{ index: 1, met: true, evidence: [{ path: "src/cart.js", line: 1 }], reason: "Summed" }];
    // As text, since Claude Code holds structured output to the schema.
    const { box } = await reviewedBy({ text: JSON.stringify({ criteria, vetoes: [], summary: "Summed" }) });
    await box.ok("done", "--json");

    expect(receipts(box)).toMatchObject([{ reviews: [{ reviewer: name, criteria, defects: [] }] }]);
  });

  test("reads a file that is not in the diff", async () => {
    const files = { "docs/prices.txt": "Prices are in groats\n" };
    const { box, requests } = await reviewedBy([{ read: "docs/prices.txt" }, verdict(true)], {}, files);
    await box.ok("done", "--json");

    expect(requests[0].text).not.toContain("groats");
    expect(requests[1].results[0]).toContain("Prices are in groats");
  });

  test("in a monorepo package, reads the end of a change too large for the prompt", async () => {
    const lastPart = ({ text }) => ({ read: text.match(/foreman-review\/[\w.-]+/g).at(-1) });
    const { url, requests } = await startModel([lastPart, verdict(true)]);
    const box = await finishedWork({ reviewers: [name] }, {}, new Sandbox(), "packages/shop");
    box.write({
      "zones.txt": `${"A row of the table of postal zones and their prices\n".repeat(24_000)}The last zone\n`,
    });
    install[name](box, url);
    await box.ok("done", "--json");

    expect(requests[0].text).not.toContain("The last zone");
    expect(requests[1].results[0]).toContain("The last zone");
  });

  test(`at its usage limit, gives way to ${next}`, async () => {
    const { box } = await reviewedBy({ status: 429, error: limit }, { reviewers: [name, next] });
    install[next](box, (await startModel(verdict(true))).url);
    await box.ok("done", "--json");

    expect(receipts(box)).toMatchObject([
      { reviews: [{ reviewer: next }], passedOver: [{ reviewer: name, why: "limit" }] },
    ]);
    expect(filesHolding(CRITERION, box.env.TMPDIR)).toEqual([]);
  });

  test("with its key refused, says how to sign in and does not repeat the key", async () => {
    const { box } = await reviewedBy({ status: 401, error: { message: `${DUMMY_KEY} is revoked` } });
    const result = await box.foreman("done", "--json");

    expect(result.code, result.output).toBe(3);
    expect(result.stdout).toMatch(/is revoked.*set \w+_API_KEY/i);
    expect(result.output).not.toContain(DUMMY_KEY);
  });

  test("verifies nothing by exiting 0 without a verdict", async () => {
    const { box, requests } = await reviewedBy({ text: "All criteria are met." });
    const result = await box.foreman("done", "--json");

    expect(result.code, result.output).toBe(3);
    expect(requests).not.toEqual([]);
    expect(statusOf(box)).toBe("failing");
  });

  test.runIf(process.platform === "linux")("left waiting by its server, is ended at our deadline", async () => {
    let waiting = [];
    const hang = () => {
      waiting = reviewersIn(box);
      return { hang: true };
    };
    const { box } = await reviewedBy(hang, { timeouts: { review: name === "gemini" ? 20 : 8 } });
    const result = await box.foreman("done", "--json");

    expect(result.code, result.output).toBe(3);
    expect(result.stdout).toContain("No answer in");
    expect(waiting).not.toEqual([]);
    expect(reviewersIn(box)).toEqual([]);
  });
});

describe.each([
  { name: "opencode", prefix: "local/", signIn: "opencode auth login" },
  { name: "copilot", prefix: "", signIn: "Set COPILOT_PROVIDER_API_KEY" },
])("$name, which serves many vendors,", ({ name, prefix, signIn }) => {
  const config = (model) => ({ reviewers: [name], agents: { [name]: { model: prefix + model } } });

  test("is passed over at a refused key and in an outage, rejects, and then passes as the model's vendor", async () => {
    const box = new Sandbox();
    box.env.CLAUDECODE = "1";
    await finishedWork(config("claude-x"), {}, box);
    let move;
    const { url, requests } = await startModel(() => move);
    install[name](box, url);
    const done = (next) => {
      move = next;
      return box.foreman("done", "--json");
    };

    const refused = await done({ status: 401, error: { message: `${DUMMY_KEY} is revoked` } });
    expect([refused.code, refused.json.passedOver]).toMatchObject([3, [{ why: "login" }]]);
    expect(refused.stdout).toContain(signIn);
    expect(refused.output).not.toContain(DUMMY_KEY);

    const down = await done({ status: 503, headers: { "retry-after": "0" } });
    expect([down.code, down.json.passedOver]).toMatchObject([3, [{ why: "down" }]]);
    expect(down.stdout).toContain("Scripted 503");

    const rejected = await done(verdict(false, "Discounts are ignored"));
    expect([rejected.code, statusOf(box)]).toEqual([1, "failing"]);
    expect(rejected.stdout).toContain("Discounts are ignored");

    box.write({ "src/cart.js": `// There are no discounts.\n${SOLUTION}` });
    const passed = await done(verdict(true));
    expect(passed.code, passed.output).toBe(0);
    expect(requests.at(-1)).toMatchObject({ model: "claude-x", text: expect.stringContaining(CRITERION) });
    const review = { reviewer: name, vendor: "anthropic", model: `${prefix}claude-x`, independent: false };
    expect(receipts(box)).toMatchObject([{ reviews: [{ ...review, tokens: TOKENS.total }] }]);
  });

  test("with no sign-in at all, says how to sign in", async () => {
    const box = await finishedWork({ reviewers: [name], agents: { opencode: { model: "anthropic/claude-x" } } });
    install[name](box, (await startModel({ status: 400 })).url);
    for (const variable of Object.keys(box.env))
      if (/^COPILOT_(PROVIDER|OFFLINE)/.test(variable)) delete box.env[variable];
    const { json } = await box.foreman("done", "--json");
    expect(json.passedOver).toMatchObject([
      { why: "login", detail: expect.stringMatching(`Run .${name} (auth )?login`) },
    ]);
  });
});

test("Copilot with no model in our settings counts as the vendor of the model that answered", async () => {
  const box = new Sandbox();
  box.env.FOREMAN_IMPLEMENTER = "codex";
  await finishedWork({ reviewers: ["copilot"] }, {}, box);
  const { url, requests } = await startModel(verdict(true));
  install.copilot(box, url);
  await box.ok("done", { env: { COPILOT_MODEL: "gpt-5.4" } });

  expect(requests[0].tools.toSorted()).toEqual(["glob", "rg", "view"]);
  expect(receipts(box)).toMatchObject([{ reviews: [{ vendor: "openai", model: "gpt-5.4", independent: false }] }]);
});

test("Codex on a provider of the user's own is reached with that provider's key and model", async () => {
  const model = await startModel(verdict(true));
  const box = await finishedWork({ reviewers: ["codex"] });
  const provider = `[model_providers.acme]\nname = "Acme"\nbase_url = "${model.url}/v1"\nenv_key = "ACME_KEY"\n`;
  install.codex(box, (await startModel({ status: 400 })).url, `model = "acme-1"\nmodel_provider = "acme"\n${provider}`);
  await box.ok("done", "--json", { env: { ACME_KEY: "dummy-acme" } });

  expect(model.requests[0]).toMatchObject({ model: "acme-1", headers: { authorization: "Bearer dummy-acme" } });
  expect(receipts(box)).toMatchObject([{ reviews: [{ model: "acme-1" }] }]);
});

test("the implementer's own vendor is asked last", async () => {
  const [own, other] = [await startModel(verdict(true)), await startModel(verdict(true))];
  const box = new Sandbox();
  box.env.CLAUDECODE = "1";
  await finishedWork({ reviewers: ["claude", "codex"] }, {}, box);
  install.claude(box, own.url);
  install.codex(box, other.url);
  await box.ok("done", "--json");

  expect(own.requests).toEqual([]);
  expect(receipts(box)).toMatchObject([{ reviews: [{ reviewer: "codex", independent: true }] }]);
});

function filesHolding(text, folder) {
  return fs
    .readdirSync(folder, { recursive: true })
    .map((name) => path.join(folder, name))
    .filter((file) => fs.lstatSync(file).isFile() && fs.readFileSync(file, "utf8").includes(text));
}

/** The live processes that belong to a review in this sandbox. */
function reviewersIn(box) {
  return fs.readdirSync("/proc").filter((pid) => {
    try {
      const variables = fs.readFileSync(`/proc/${pid}/environ`, "utf8").split("\0");
      return variables.includes(`HOME=${box.home}`) && variables.includes("FOREMAN_ROLE=reviewer");
    } catch {
      return false;
    }
  });
}
