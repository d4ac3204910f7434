import { expect, test } from "vitest";
import { feature, shop } from "../support/project";

const light = (id, ...dependsOn) => feature(id, { dependsOn, tags: ["tier:light"], acceptance: ["run: `true`"] });
const affected = ({ json }) => json.affected.map(({ id, reason }) => `${id} ${reason}`);

test("follows dependants all the way and shared files, and marks only what passes", async () => {
  const features = [light("a"), light("b", "a"), light("c", "b"), light("twin"), light("heir", "twin"), light("far")];
  const box = await shop({ features, files: { "a.txt": "" }, checks: {}, claim: false, commit: false });
  for (const [id, file] of Object.entries({ a: "a.txt", b: "b.txt", twin: "a.txt", far: "far.txt" }))
    await box.write({ [file]: id }).ok("done", id);

  expect(affected(await box.ok("impact", "a", "--json"))).toEqual([
    "b depends on a",
    "c depends on b",
    "twin shares a.txt",
    "heir depends on twin",
  ]);
  expect(box.git("status", "--porcelain")).toBe("");

  await box.ok("next", "c");
  expect(affected(await box.write({ "far.txt": "c" }).ok("impact", "c", "--json"))).toEqual(["far shares far.txt"]);

  expect((await box.ok("impact", "a", "--mark")).stdout).toContain("Set to needs_review: b, twin.");
  expect(features.map(({ id }) => box.status(id)).join()).toBe(
    "passing,needs_review,failing,needs_review,failing,passing",
  );
  expect(box.receipts().map(({ feature }) => feature)).toEqual(["a", "far"]);
  expect(box.json("ai/feature_list.json").features[3].notes).toContain("a affects it, as it shares a.txt");
  expect((await box.foreman("impact", "nothing")).code).toBe(2);
});

test("ends on a cycle", async () => {
  const box = await shop({ features: [light("a", "b"), light("b", "a")], claim: false });
  expect(affected(await box.ok("impact", "a", "--json"))).toEqual(["b depends on a"]);
});
