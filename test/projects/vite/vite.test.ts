import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { isTaken, withFreePort } from "../../../cli/system/port";
import { implement, run } from "../../support/loop";
import { useInstalledCli } from "../../support/pack";
import { TestProject } from "../../support/project";
import { which } from "../../support/sandbox";

const FEATURES = {
  "app.page": "The page says how much there is to buy",
  "list.store": "Items are kept in a file",
  "list.add": "An item typed into the form shows on the list",
};
const MANIFEST = {
  ...JSON.parse(fs.readFileSync(path.join(__dirname, "package.json"), "utf8")),
  name: "shopping",
  type: "module",
  scripts: { dev: "vite", build: "vite build", test: "vitest run src" },
};
const copyWork = `cp -R '${__dirname}/work/@ID@/.' .`;

/** Serves the app as it is now from another folder, as a server forgotten in another checkout would. */
async function leaveServer(box, port) {
  const old = box.at("../old");
  for (const name of ["index.html", "package.json", "vite.config.js", "src"])
    fs.cpSync(box.path(name), old.path(name), { recursive: true });
  const server = old.start("node", [box.path("node_modules/.bin/vite"), "--host", "127.0.0.1", "--port", `${port}`]);
  onTestFinished(() => server.child.kill());
  await vi.waitUntil(() => isTaken(port), { timeout: 60_000, interval: 500 });
}

test("from an empty folder to three verified features, one of them seen in Chromium", async () => {
  const box = await useInstalledCli(new TestProject());
  box.env.CHROMIUM = which("chromium");
  await box.ok("init", "A shopping list");
  for (const [id, criterion] of Object.entries(FEATURES)) await box.ok("add", id, criterion, "--accept", criterion);
  const { reviewers, agents } = box.reviewers("acme");
  const builder = { command: ["node", path.join(__dirname, "../../support/scripted-implementer.cjs"), box.outside] };
  box.write({
    "ai/foreman.json": {
      ...box.json("ai/foreman.json"),
      reviewers,
      implementer: "builder",
      agents: { ...agents, builder },
    },
  });

  // Unattended. The copy stands in for `npm install`, and the implementer's own `npm test` leaves db.json.
  const install = `cp -RP '${__dirname}/node_modules' .`;
  implement(box, {
    "app.page": [{ write: { "package.json": JSON.stringify(MANIFEST) }, shell: `${copyWork} && ${install}` }],
    "list.store": [{ shell: `${copyWork} && npm test` }],
  });
  const build = async (id, ...flags) => {
    const { code, output } = await run(box, id, ...flags);
    expect([code, box.status(id)], output).toEqual([0, "passing"]);
  };
  // The first is built in a worktree, so the user then installs the packages in their own tree.
  await build("app.page");
  expect(box.read("ai/init.sh")).toContain("npm install");
  await box.start("sh", ["-c", install]);
  await build("list.store", "--in-place");
  const data = box.read("db.json");

  // In conversation: broken code, on a fixed port where a server of the good code is still up.
  await box.ok("next");
  fs.cpSync(path.join(__dirname, "work/list.add"), box.dir, { recursive: true });
  const good = { "playwright.config.js": box.read("playwright.config.js"), "src/main.js": box.read("src/main.js") };
  const port = await withFreePort(async (free) => free);
  await leaveServer(box, port);
  box.edit("src/main.js", '"POST"', '"PUT"').edit("playwright.config.js", /process.env.FOREMAN_PORT.*/, `${port};`);
  const byHand = await box.start("npx", ["playwright", "test"]);
  expect(byHand.code, `Playwright alone is fooled:\n${byHand.output}`).toBe(0);

  const stops = async (code, words, env = {}) => {
    const done = await box.foreman("done", { env });
    expect([done.code, box.status("list.add")], done.output).toEqual([code, "failing"]);
    expect(done.output).toMatch(words);
  };
  await stops(3, new RegExp(`port ${port} is taken.*FOREMAN_PORT`, "s"));
  box.edit("playwright.config.js", "!process.env.CI", "true");
  await stops(3, `would test the server that is already on port ${port}`);
  box.write({ "playwright.config.js": good["playwright.config.js"] });
  await stops(1, "an added item is on the list");

  box.write(good);
  await stops(3, /browser is missing.*playwright install/s, { CHROMIUM: undefined });
  await box.ok("done");

  const { checks } = box.receipts().find((receipt) => receipt.checks.some(({ name }) => name === "e2e"));
  const { tests, evidence } = checks.find(({ name }) => name === "e2e");
  expect(tests).toMatchObject({ passed: 1, failed: 0 });
  expect(evidence.map(({ name }) => path.basename(name))).toEqual(["added.png", "test-finished-1.png"]);
  for (const { path: file, sha256 } of evidence) {
    const picture = fs.readFileSync(box.path(`.git/${file}`));
    expect([picture.toString("latin1", 1, 4), picture.readUInt32BE(16)]).toEqual(["PNG", 480]);
    expect(createHash("sha256").update(picture).digest("hex")).toBe(sha256);
  }

  await box.ok("verify");
  expect(Object.keys(FEATURES).map((id) => box.status(id))).toEqual(["passing", "passing", "passing"]);
  expect(box.git("status", "--porcelain").split("\n")).toEqual(["?? db.json", "?? test-results/"]);
  expect(box.read("db.json")).toBe(data);
});
