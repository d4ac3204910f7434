import { expect, test } from "vitest";
import { feature, listOf, shop, TOTAL_WORK } from "../support/project";
import { Sandbox } from "../support/sandbox";

const LENGTH = 20_000;
const env = { NODE_OPTIONS: "--max-old-space-size=256" };

test("every verb follows a chain of 20,000 dependencies", async () => {
  const chain = Array.from({ length: LENGTH }, (_, at) =>
    feature(`a.f${at}`, { dependsOn: at + 1 < LENGTH ? [`a.f${at + 1}`] : [] }),
  );
  const last = `a.f${LENGTH - 1}`;
  const proposed = chain.map(({ id, description, acceptance, dependsOn }) => ({
    id,
    description,
    acceptance,
    dependsOn,
  }));
  const box = new Sandbox().write({ "../old.json": listOf(chain), "../proposal.json": { features: proposed } });
  await box.ok("init", "A shop");
  for (const args of [
    ["import", "../old.json"],
    ["add", "--from", "../proposal.json"],
  ]) {
    await box.write({ "ai/feature_list.json": listOf([]) }).ok(...args, { env });
    expect(box.json("ai/feature_list.json").features).toHaveLength(LENGTH);
  }
  box.commit();
  for (const line of [
    "status",
    "list",
    "show a.f0",
    "doctor",
    "verify",
    "add a.top Top --accept Works --depends a.f0",
  ]) {
    await box.ok(...line.split(" "), { env });
  }
  expect((await box.ok("impact", last, { env })).stdout).toContain(`affects ${LENGTH} features`);
  expect((await box.ok("next", { env })).stdout).toContain(`Started ${last}`);
  expect((await box.foreman("edit", last, "--depends", "a.f0", { env })).stderr).toContain("cycle");
});

test("a check may print 300 MB, and its summary still counts", async () => {
  const flood = `yes 'a line of output from a very noisy test suite' | head -c 300000000; echo; node --test`;
  const box = (await shop({ checks: { test: flood }, claim: false })).link("yes");
  await box.ok("next", { env });
  await box.write(TOTAL_WORK).ok("done", { env });
  expect(box.receipts()[0].checks[0].tests.passed).toBe(2);
});
