import net from "node:net";
import path from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { obstacleIn } from "../../cli/gate/servers";
import { fixture } from "../gate/runners/fixture";
import { run, unattended } from "../support/loop";
import { shop } from "../support/project";

async function heldPort() {
  const server = net.createServer();
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => server.close());
  return server.address().port;
}

const listen = (port) => `node -e "s = net.createServer().listen(${port}, '127.0.0.1', () => s.close())"`;
const project = (checks, options = {}) => shop({ files: { "a.txt": "" }, checks, claim: false, ...options });

test("a taken port could not be verified, while its words alone are a red check", async () => {
  const box = await project({ test: listen(await heldPort()) });
  const taken = await box.foreman("check");
  expect(taken).toMatchObject({ code: 3, output: expect.stringMatching(/port \d+ is taken.*FOREMAN_PORT/s) });

  const words = 'echo "Error: listen EADDRINUSE: address already in use :::$FOREMAN_PORT"; exit 1';
  box.checks({ test: words }).commit();
  expect(await box.foreman("check")).toMatchObject({ code: 1, output: expect.stringContaining("failed with exit 1") });
});

test.each([
  ["Playwright", fixture("missing-browser"), "playwright install"],
  [
    "a wrong path",
    "Error: browserType.launch: Failed to launch chromium because executable doesn't exist at /no/such",
    "executablePath",
  ],
  ["Puppeteer", "Error: Could not find Chrome (ver. 131.0.6778.204). This can occur if either", "puppeteer browsers"],
  ["Cypress", "The cypress npm package is installed, but the Cypress binary is missing.", "cypress install"],
])("a missing browser under %s has a remedy, unless an assertion failed too", async (_, output, remedy) => {
  expect((await obstacleIn(output)).remedy).toContain(remedy);
  expect(await obstacleIn(`${output}\nAssertionError: expected 1 to be 2`)).toBeUndefined();
  expect(await obstacleIn(output.replace(/^/gm, "log: "))).toBeUndefined();
});

test("a browser that is there is not missing", async () => {
  expect(await obstacleIn(`Error: browserType.launch: Executable doesn't exist at ${__filename}`)).toBeUndefined();
});

test("end-to-end checks take turns across worktrees, outside their timeout, and outlive a killed holder", async () => {
  const e2e = 'if [ -n "$HOLD" ]; then touch "$HOLD"; sleep 100; fi';
  const box = await project({ e2e });
  box.git("worktree", "add", "-q", "../other");
  const other = box.at("../other");
  const configure = (more) => {
    other.write({ "ai/foreman.json": { ...box.json("ai/foreman.json"), timeouts: { check: 2 }, ...more } }).commit();
  };
  const mark = path.join(box.outside, "holding");
  const holder = box.foreman("check", { env: { HOLD: mark } });
  onTestFinished(() => holder.child.kill());
  await vi.waitUntil(() => box.exists(mark), 60_000);

  configure({ checks: { e2e: { parallel: true } } });
  expect((await other.ok("check")).output).not.toContain("Waiting");

  configure({});
  const waiter = other.foreman("check");
  let said = "";
  waiter.child.stderr.on("data", (text) => (said += text));
  await vi.waitUntil(() => said.includes(`end-to-end check, in process ${holder.child.pid}`), 60_000);
  await new Promise((resolve) => setTimeout(resolve, 2200));
  expect(said).not.toContain("Running e2e");
  holder.child.kill("SIGKILL");
  expect((await waiter).code).toBe(0);
});

test("each worker has a free port of its own", async () => {
  const shell = `${listen("$FOREMAN_PORT")} && echo $FOREMAN_PORT > @ID@.txt`;
  const box = await unattended({ features: ["a", "b"], turns: { "*": [{ shell }] } });
  expect((await run(box, "--parallel", "2")).code).toBe(0);
  expect(box.read("a.txt")).toMatch(/^\d{5}\n$/);
  expect(box.read("a.txt")).not.toBe(box.read("b.txt"));
});
