import { describe, expect, test } from "vitest";
import { run, unattended } from "../support/loop";
import { shop } from "../support/project";

const STATUS = "projects/shop/workstreams/cart/STATUS.md";
const WORK = { "src/a.js": "// a\n" };

async function withStreams(box) {
  await box.ok("project", "new", "shop");
  for (const [name, thread] of Object.entries({ cart: "discord:1", tax: "discord:2" }))
    await box.ok("stream", "new", `shop/${name}`, "--thread", thread, "--objective", `Finish the ${name}`);
  return box;
}

async function claimed({ tracked }) {
  const box = await withStreams(await shop({ files: { "src/cart.js": "\n" }, checks: {}, claim: false }));
  await box.ok("add", "a", "Build a", "--accept", "a works", "--stream", "shop/cart");
  if (tracked) box.commit();
  expect((await box.ok("next", "--stream", "cart", "--json")).json.feature.id).toBe("a");
  await box.ok("stream", "update", "shop/cart", "--note", "All of it surely works");
  return box.write(WORK);
}

describe.concurrent("a feature of a workstream", () => {
  test("is noted in its STATUS.md, which no reviewer sees and the commit holds where it is tracked", async () => {
    const box = await claimed({ tracked: true });
    await box.ok("done");
    expect(box.git("show", `HEAD:${STATUS}`)).toMatch(/Verified a \(Build a\)/);
    expect([box.git("status", "--porcelain"), Object.keys(box.receipts()[0].files)]).toEqual(["", ["src/a.js"]]);
    expect(box.calls()[0].prompt).not.toContain("surely");
    expect(box.read("projects/shop/workstreams/tax/STATUS.md")).not.toContain("Verified");
    expect((await box.ok("next", "--stream", "cart", "--json")).json).toMatchObject({ complete: true });
  });

  test("leaves a tracked STATUS.md alone on a branch, where it would conflict with the next branch", async () => {
    const box = await claimed({ tracked: true });
    box.git("switch", "-q", "-c", "mine");
    await box.ok("done");
    expect([box.status("a"), box.read(STATUS).includes("Verified")]).toEqual(["passing", false]);
    const { stdout } = await box.ok("context", "-C", STATUS.replace("/STATUS.md", ""));
    expect(stdout).toMatch(/=== Last verified features ===\n- a: /);
  });

  test("does not bring an untracked STATUS.md into git", async () => {
    const box = await claimed({ tracked: false });
    await box.ok("done");
    expect([box.read(STATUS).includes("Verified a"), box.git("ls-files", "projects")]).toEqual([true, ""]);
  });

  test("leaves STATUS.md as it was when the commit fails", async () => {
    const box = await claimed({ tracked: true });
    box.write({ ".git/hooks/pre-commit": "#!/bin/sh\n! ls ai/receipts/*.json\n" });
    const before = box.read(STATUS);
    expect((await box.foreman("done", "--json")).json).toMatchObject({ outcome: "refused", step: "record" });
    expect(box.read(STATUS)).toBe(before);
  });

  test("is noted once it lands, whichever worker built it", async () => {
    const box = await withStreams(await unattended({ features: ["a", "b"] }));
    for (const id of ["a", "b"]) await box.ok("edit", id, "--stream", "shop/cart");
    box.commit();
    expect((await run(box, "--parallel", "2")).summary.endings).toMatchObject([{ attempts: 1 }, { attempts: 1 }]);
    expect(
      box
        .read(STATUS)
        .match(/Verified [ab]/g)
        .sort(),
    ).toEqual(["Verified a", "Verified b"]);
  });

  test("needs a workstream that exists", async () => {
    const box = await withStreams(await shop({ claim: false }));
    expect(await box.foreman("add", "a", "Build a", "--stream", "shop/crat")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("Did you mean shop/cart?"),
    });
  });
});
