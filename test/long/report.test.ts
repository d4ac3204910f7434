import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { BOARDS } from "../support/boards";
import { handBoard, PROJECT } from "../support/ocws";
import { feature, listOf, shop, TOTAL_WORK } from "../support/project";
import { Sandbox } from "../support/sandbox";

const pageOf = async (box) => (await box.ok("report", "-")).stdout;
const needsOf = async (box) => (await box.ok("report", "--json")).json.needs.map((need) => [need.kind, need.command]);
const listed = (features) => new Sandbox().write({ "ai/feature_list.json": listOf(features) });

test("what needs a person comes first, with its command, and the repository stays clean", async () => {
  const box = await shop({
    features: [
      feature("cart.total", { tags: ["tier:critical"], priority: 1 }),
      feature("old", { status: "passing" }),
      feature("stale", { status: "needs_review", dependsOn: ["nowhere"] }),
      feature("it's", { status: "blocked", notes: "[2026-01-01] Blocked: no key\n[2026-01-01] Asked for one" }),
      feature("hard", { status: "failed" }),
    ],
  });
  expect((await box.write(TOTAL_WORK).foreman("done")).code).toBe(3);
  const before = box.git("status", "--porcelain", "--ignored");
  const { file, needs, states, warnings } = (await box.ok("report", "--json")).json;
  expect(needs.map(({ kind, command }) => [kind, command])).toEqual([
    ["error", "foreman doctor"],
    ["failed", "foreman reopen hard"],
    ["blocked", "foreman reopen 'it'\\''s'"],
    ["approval", "foreman approve cart.total"],
    ["review", "foreman next stale"],
    ["claimed", "foreman done --claimed"],
  ]);
  expect([needs[2].detail, states.claimed, states.verified, warnings]).toEqual(["no key\nAsked for one", 1, 0, []]);
  expect(box.read(file)).toContain("6 things need you");
  expect(box.git("status", "--porcelain", "--ignored")).toBe(before);

  // The gate's last answer decides whether a blocked feature waits for approval. The words of the reason do not.
  await box.ok("block", "-r", "Nobody is here");
  expect(await needsOf(box)).toContainEqual(["approval", "foreman reopen cart.total"]);
  await box.ok("reopen", "cart.total");
  await box.ok("block", "cart.total", "-r", "The page on foreman approve is missing");
  expect(await needsOf(box)).toContainEqual(["blocked", "foreman reopen cart.total"]);
});

test("a receipt shows its checks, an unknown cost as unknown, and only the pictures that it vouches for", async () => {
  const box = await shop();
  await box.write(TOTAL_WORK).ok("done");
  const name = `ai/receipts/${fs.readdirSync(box.path("ai/receipts"))[0]}`;
  const picture = (path, fill, bytes = 100) => {
    const content = Buffer.concat([Buffer.from("89504e470d0a1a0a", "hex"), Buffer.alloc(bytes, fill)]);
    fs.writeFileSync(box.path(`.git/${path}`), content);
    return { name: path, path, bytes, sha256: createHash("sha256").update(content).digest("hex") };
  };
  const receipt = box.json(name);
  receipt.checks[0].evidence = [
    picture("../outside.png", 1),
    { ...picture("swapped.png", 2), sha256: "0" },
    picture("huge.png", 3, 400_000),
    ...Array.from({ length: 15 }, (_, at) => picture(`${at}.png`, at, 300_000)),
  ];
  const page = await pageOf(box.write({ [name]: receipt }));
  for (const words of ["test: 2 passed", "cost unknown", "Passing went from 0 to 1", "Nothing needs you"])
    expect(page).toContain(words);
  expect(page.match(/(?<=bytes, )[^<]+/g)).toEqual([
    "not on this machine",
    "changed since the receipt",
    "too large to show",
    ...Array(2).fill("no room left on the page"),
  ]);
  expect(page.match(/data:image\/png/g)).toHaveLength(13);

  expect(await needsOf(box.write({ [name]: "{" }))).toEqual([["error", "foreman doctor"]]);
});

test("it replaces a report, and nothing else", async () => {
  const box = listed([feature("a")]).write({ "index.html": "<!doctype html>\nmine", "empty.html": "" });
  box.git("init");
  fs.symlinkSync("gone", box.path("link.html"));
  for (const name of ["index.html", "empty.html", "link.html", "ai", ""])
    expect((await box.foreman("report", name)).code, name).toBe(2);
  expect(box.read("index.html")).toBe("<!doctype html>\nmine");
  expect((await box.ok("report", "out/a.html")).stdout).toContain("Git sees this file");
  expect((await box.write({ ".gitignore": "out\n" }).ok("report", "out/a.html")).stdout).not.toContain("Warning");
  expect((await box.foreman("report", "-", "--json")).json.exitCode).toBe(2);
  expect((await new Sandbox().foreman("report")).code).toBe(2);
});

test("a pass on a branch awaits its merge", async () => {
  const box = await shop({ claim: false });
  box.git("switch", "--quiet", "--create", "total");
  await box.ok("next");
  await box.write(TOTAL_WORK).ok("done");
  box.git("switch", "--quiet", "main");
  expect(await needsOf(box)).toEqual([["merge", "git merge total"]]);
});

test("a list that cannot be read is an error on the page", async () => {
  const box = new Sandbox().write({ "ai/feature_list.json": "{" });
  expect(await pageOf(box)).toMatch(/need error.*feature_list\.json/s);
});

test("a board's tasks are on it, and its infra.md is not", async () => {
  const box = handBoard("later", [{ state: "done" }, { name: "TASK-002-draft", state: "failed" }]);
  expect((await needsOf(box)).filter(([kind]) => kind !== "error")).toEqual([
    ["failed", `foreman assign ${PROJECT}/TASK-002-draft --auto`],
    ["review", `foreman check ${PROJECT}/TASK-001-notes`],
  ]);
  expect(await pageOf(box)).not.toContain("not-for-printing");
});

test("with both a board and workstreams, the report is about the board's folder", async () => {
  const box = handBoard("later", [{ state: "done" }]).write({ "chats/WORKSTREAMS.md": "# Workstreams\n" });
  const { file } = (await box.at("chats").ok("report", "--json")).json;
  expect(fs.readFileSync(file, "utf8")).toContain(`in the folder <code>${path.basename(box.dir)}</code>`);
  expect((await box.ok("report", "--json")).json.file).toBe(file);
});

test("an error that one command fixes is shown with that command", async () => {
  expect(await needsOf(listed([feature("cart")]))).toContainEqual(["error", "foreman init"]);
});

test("a tick.md is a backlog like any other", async () => {
  const { name, text, ids } = BOARDS.structured;
  const page = await pageOf(new Sandbox().write({ [name]: text }));
  for (const id of ids) expect(page).toContain(`<span class="id">${id}</span>`);
});

test("workstreams alone, and a team alone, without its private memory", async () => {
  const [streams, team] = [new Sandbox(), new Sandbox()];
  await streams.ok("project", "new", "site");
  await streams.ok("stream", "new", "site/launch", "--objective", "Go live", "--thread", "thread-4711");
  await streams.ok("stream", "update", "launch", "--blocker", "No domain");
  expect(await needsOf(streams)).toContainEqual(["blocked", "foreman stream update site/launch --unblock"]);
  expect(await pageOf(streams)).toMatch(/^(?!.*thread-4711).*Go live/s);

  await team.ok("init", "--layout", "team");
  await team.ok("team", "add", "scout", "--role", "Finds leads");
  team.write({ "MEMORY.md": "- a private matter\n", "agents/scout/memory/2026-01-01.md": "- a private matter\n" });
  expect(await pageOf(team)).toMatch(/^(?!.*a private matter).*Finds leads/s);
});
