import path from "node:path";
import { describe, expect, test } from "vitest";
import { handBoard, PROJECT, TASK, taskFolder } from "../support/ocws";
import { feature, shop, TOTAL_WORK } from "../support/project";
import { Sandbox } from "../support/sandbox";

const SITE = "10-projects/PRJ-001-site";
const ids = (items) => items.map(({ id }) => id);

describe.concurrent("a project", () => {
  test("on a board holds threads, tasks and features, and is archived whole", async () => {
    const box = new Sandbox();
    await box.ok("init", "--layout", "ocws");
    await box.ok("project", "new", "site");
    await box.ok("add", "draft", "Write the draft", "--accept", "It has a title");
    await box.ok("stream", "new", "site/launch", "--thread", "discord:1", "--objective", "Open in May");
    await box.ok("stream", "new", "PRJ-001/old", "--objective", "An old idea");
    expect((await box.ok("stream", "archive", "site/old", "--json")).json.stream.path).toBe(
      `${SITE}/workstreams/archived/old`,
    );
    expect((await box.ok("project", "new", "news", "--json")).json.path).toBe("10-projects/PRJ-002-news");
    await box.ok("add", "post", "Announce it", "--project", "news", "--depends", "site/draft");
    await box.ok("add", "logo", "Draw a logo", "--project", "site");

    const code = box.write({ [`${SITE}/code/a.txt`]: "a\n" }).at(`${SITE}/code`);
    await code.ok("init", "The site");
    await code.ok("add", "form", "A sign-up form", "--accept", "It sends", "--stream", "site/launch");
    await code.ok("add", "other", "Unrelated work", "--accept", "It works");
    const { stdout } = await box.ok("context", "--thread", "discord:1");
    expect(stdout).toContain(`(foreman next --stream PRJ-001-site/launch -C ${SITE}/code) ===\n- form: `);
    expect(stdout).not.toMatch(/Unrelated|TASK-0|foreman assign/);
    const { findings } = (await box.foreman("doctor", "--json")).json;
    expect(findings.filter((each) => /tick\.md|PROJECT\.md|\/archive\//i.test(each.path))).toEqual([]);

    expect((await box.ok("project", "list", "--json")).json.projects[0]).toEqual({
      name: "PRJ-001-site",
      format: "board",
      archived: false,
      path: SITE,
      threads: { total: 2, open: ["launch"] },
      tasks: { total: 2, open: ["TASK-001-draft", "TASK-002-logo"] },
      features: { total: 2, open: ["form", "other"] },
    });
    const refused = await box.foreman("project", "archive", "site");
    expect([refused.code, refused.output]).toEqual([1, expect.stringMatching(/launch.*TASK-001-draft.*form/)]);
    const before = box.names();
    expect((await box.ok("project", "archive", "site", "--force")).stdout).toContain("PRJ-001-site --undo");
    expect([box.names(), box.read(`${SITE}/project.md`)]).toEqual([before, expect.stringContaining("`archived`")]);
    // The draft stays, because a task of an active project waits for it.
    expect(ids((await box.ok("list", "--json")).json.features)).toEqual([
      "PRJ-001-site/TASK-001-draft",
      "PRJ-002-news/TASK-001-post",
    ]);
    expect((await box.ok("stream", "list", "--json")).json.streams).toEqual([]);
    await box.ok("project", "archive", "site", "--undo");

    expect((await box.ok("init", "The company")).stdout).toContain("also has a board");
    await box.ok("add", "draft", "A feature with a task's slug", "--accept", "It works");
    const shown = async (name) => (await box.ok("show", name, "--json")).json.feature.id;
    expect([await shown("logo"), await shown("draft"), await shown("site/draft")]).toEqual([
      "PRJ-001-site/TASK-002-logo",
      "draft",
      "PRJ-001-site/TASK-001-draft",
    ]);
  });

  test("with a list of its own hides no robot's job on the board, and robots still work on the list", async () => {
    const box = handBoard("1.0", [{ state: "assigned" }, { name: "TASK-002-read", state: "done" }]);
    const [home, task] = [box.at(`10-projects/${PROJECT}`), box.at(taskFolder())];
    const job = async (where, name) => (await where.ok("next", "-d", "--as", name, "--json")).json.feature.id;
    await home.ok("init", "Sell it");
    for (const name of ["writer", "robot-writer"]) expect(await job(home, name)).toBe(`${PROJECT}/${TASK}`);
    expect((await home.ok("next", "--as", "auditor")).stdout).toContain("TASK-002-read awaits its audit");
    const { stdout } = await home.ok("context", "--as", "writer");
    expect(stdout).toContain("Waiting for you");
    expect(stdout).not.toContain("you are the owner");

    await home.ok("add", "form", "A form", "--run", "test -f form.txt", "--tier", "light", "--as", "robot-writer");
    expect([await job(home, "robot-writer"), await job(task, "writer")]).toEqual(["form", `${PROJECT}/${TASK}`]);
    home.commit();
    await home.ok("next", "--as", "writer");
    expect([await job(home, "writer"), await job(home, "robot-writer")]).toEqual(["form", `${PROJECT}/${TASK}`]);
    await home.write({ "form.txt": "A form\n" }).ok("done", "--as", "writer");
    expect((await home.ok("status", "--as", "writer")).stdout).toContain("Sell it");
    expect(await job(home, "writer")).toBe(`${PROJECT}/${TASK}`);
    expect((await home.ok("next", "--as", "editor")).stdout).toContain("All features are finished");
  });

  test("that is older than the board gets tasks, and stays one project", async () => {
    const box = new Sandbox();
    await box.ok("init", "--layout", "team");
    for (const name of ["site", "news"]) await box.ok("project", "new", name);
    await box.ok("stream", "new", "site/launch", "--objective", "Open in May");
    await box.ok("team", "add", "kelly", "--role", "executor");
    for (const slug of ["draft", "logo"]) await box.ok("add", slug, "Make it", "--project", "site");
    expect((await box.ok("project", "new", "news")).stdout).toContain("tasks of the project in projects/news/");
    const listed = async () => (await box.ok("project", "list", "--json")).json;
    const before = await listed();
    expect(before.projects).toMatchObject([
      { name: "news" },
      { name: "site", path: "projects/site", boardPath: SITE, threads: { open: ["launch"] }, tasks: { total: 3 } },
    ]);
    expect((await box.foreman("project", "archive", "PRJ-001")).output).toMatch(/launch.*TASK-001-draft/);
    await box.ok("project", "archive", "site", "--force");
    expect(await listed()).toMatchObject({ projects: [{ name: "news" }], archived: 1 });
    expect((await box.ok("list", "--json")).json.features).toEqual([]);
    await box.ok("project", "archive", "PRJ-001-site", "--undo");
    expect(await listed()).toEqual(before);
  });

  test("is warned by init of a list that the root will not show", async () => {
    const [hidden, shown] = [`${taskFolder()}/workspace`, `10-projects/${PROJECT}/code`];
    const box = handBoard("1.0").write({ [`${hidden}/a.txt`]: "a\n", [`${shown}/a.txt`]: "a\n" });
    expect((await box.at(hidden).ok("init", "A tool")).stdout).toContain("will not show this list");
    expect((await box.at(shown).ok("init", "A shop", "--json")).json.warnings).toEqual([]);
  });

  test("of workstreams moves to the archive and back, and init names the tasks of its TICK.md", async () => {
    const box = new Sandbox().write({
      "projects/shop/PROJECT.md": "# Shop\n\nstatus: paused\n",
      "projects/shop/TICK.md": "## TASK-001: Buy flour\n\n**Status:** todo\n",
    });
    await box.ok("project", "archive", "shop", "--force");
    expect(box.read("projects/archived/shop/PROJECT.md")).toBe("# Shop\n\nstatus: archived\nbefore_archive: paused\n");
    expect((await box.ok("project", "list", "--json")).json).toEqual({ projects: [], archived: 1 });
    await box.ok("project", "archive", "shop", "--undo");
    expect(box.read("projects/shop/PROJECT.md")).toBe("# Shop\n\nstatus: paused\n");

    const inShop = box.at("projects/shop");
    expect((await inShop.ok("init", "A shop")).stdout).toMatch(/1 open task .*Buy flour.*foreman import TICK\.md/);
    await inShop.ok("import", "TICK.md");
    expect((await inShop.ok("list")).stdout).toContain("Buy flour");
    expect((await inShop.foreman("doctor")).output).not.toContain("foreman import");
  });

  test("in a repository of its own inherits the root's settings, which cannot loosen its gate", async () => {
    const box = await shop({ name: "projects/shop/code", claim: false });
    const { reviewers, agents } = box.json("ai/foreman.json");
    const [node, program, ...words] = agents.acme.command;
    const file = path.join(box.outside, "ai/foreman.json");
    const settings = {
      reviewers,
      agents: { acme: { command: [node, "review.cjs", ...words] } },
      knownFailures: ["a"],
      timeouts: { check: 77, review: 78 },
    };
    box.write({
      "../../../WORKSTREAMS.md": "# Guide\n",
      "../../../review.cjs": `require(${JSON.stringify(program)});\n`,
      [file]: settings,
      "ai/foreman.json": { timeouts: { review: 79 } },
    });
    box.commit();
    expect((await box.ok("config", "--json")).json).toMatchObject({
      knownFailures: [],
      timeouts: { check: 77, review: 79 },
      sources: { reviewers: file, "timeouts.check": file, "timeouts.review": "ai/foreman.json" },
    });

    const tree = box.at((await box.ok("next", "--worktree", "--json")).json.cwd).write(TOTAL_WORK);
    box.write({ [file]: { ...settings, tier: "light" } });
    expect((await tree.foreman("done")).output).toMatch(/the tier changed during the claim/);
    box.write({ [file]: settings });
    await tree.ok("done");
    expect(box.calls()).toHaveLength(1);

    box.write({ [file]: { ...settings, tier: "light" }, "src/cart.js": `// Sums.\n${box.read("src/cart.js")}` });
    await box.ok("done", "--adhoc", "Explain the cart", "--accept", "It has a comment");
    expect(box.calls()).toHaveLength(2);
  });

  test("keeps its receipts when the root's tier changes or is absent, but not a pass below that tier", async () => {
    const features = [feature("cart.total"), feature("note", { acceptance: ["run: `test -f NOTE.md`"] })];
    const box = await shop({ name: "projects/shop/code", features, claim: false });
    await box.ok("next", "cart.total");
    await box.write(TOTAL_WORK).ok("done");
    const root = (tier) =>
      box.write({ "../../../WORKSTREAMS.md": tier && "# Guide\n", "../../../ai/foreman.json": tier && { tier } });
    const verify = (...flags) => box.foreman("verify", "--no-checks", ...flags);

    await root("light").ok("next", "note");
    await box.write({ "NOTE.md": "A note\n" }).ok("done");
    expect(box.calls()).toHaveLength(1);
    expect((await verify("--base", "HEAD~2")).code).toBe(0);

    root("critical");
    expect((await box.ok("list", "--json")).json.features).toMatchObject([
      { id: "cart.total", tier: "standard", verified: true },
      { id: "note", tier: "light", verified: true },
    ]);
    expect((await verify()).code).toBe(0);
    expect((await verify("--base", "HEAD~2", "--json")).json.faults).toMatchObject([
      { message: "note passed on the light tier, but the inherited tier is critical" },
    ]);

    // As in CI.
    root(null);
    expect((await verify("--base", "HEAD~2")).code).toBe(0);
    await box.ok("config", "tier", "standard");
    expect((await verify("--json")).json.faults).toMatchObject([{ kind: "criteria-changed", features: ["note"] }]);
  });

  test("in the root's repository is verified under the root's settings at the base", async () => {
    const box = new Sandbox().write({
      "WORKSTREAMS.md": "# Guide\n",
      "ai/foreman.json": { tier: "critical" },
      "code/a.txt": "a\n",
    });
    box.git("init", "-q");
    await box.at("code").ok("init", "Code");
    await box.at("code").ok("add", "b", "Add b", "--run", "test -f b.txt");
    box.commit();
    await box
      .write({ "ai/foreman.json": { tier: "light" } })
      .at("code")
      .ok("next");
    await box.write({ "code/b.txt": "b\n" }).at("code").ok("done", "--exclude", "../ai/foreman.json");
    box.git("checkout", "ai/foreman.json");
    const lowered = await box.at("code").foreman("verify", "--base", "HEAD^");
    expect([lowered.code, lowered.output]).toEqual([1, expect.stringContaining("the inherited tier is critical")]);

    box.write({ "ai/foreman.json": null }).commit();
    const { code, output } = await box.at("code").foreman("verify", "--base", "HEAD^");
    expect([code, output]).toEqual([1, expect.stringMatching(/tier .*critical.*standard/)]);
    box.git("commit", "-q", "--amend", "-m", "Ask for less\n\nForeman-Explain: The site is a prototype");
    await box.at("code").ok("verify", "--base", "HEAD^");
  });
});
