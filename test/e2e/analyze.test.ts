import fc from "fast-check";
import { expect, test } from "vitest";
import { withSurveyBlock } from "../../cli/setup/analyze";
import { shop } from "../support/project";

const DOC = "docs/ARCHITECTURE.md";

test("analyze replaces only its own untouched survey", async () => {
  const box = (await shop({ claim: false })).write({ [DOC]: "# Mine\n" });
  await box.script({ answer: { survey: "First look" } }).ok("analyze", "-v");
  box.write({ [DOC]: `${box.read(DOC)}Also mine\n` });
  await box.script({ answer: { survey: "Second look" } }).ok("analyze");
  expect(box.read(DOC)).toMatch(/^# Mine\n\n<!--.*-->\n\nSecond look\n\n<!--.*-->\nAlso mine\n$/);

  const edited = box.edit(DOC, "Second", "My").read(DOC);
  expect((await box.foreman("analyze")).code).toBe(1);
  expect(box.read(DOC)).toBe(edited);
  expect(box.calls()).toHaveLength(2);
});

test("any survey can be replaced by any other, and the text before it stays", () => {
  const text = fc.string({ unit: fc.constantFrom("a", " ", "\n", "$&", "é") });
  const survey = fc.string({ unit: fc.constantFrom("a", "\n", "$&", "<!-- foreman:survey end -->") });
  const property = fc.property(text, survey, survey, (mine, first, second) => {
    const twice = withSurveyBlock(withSurveyBlock(mine, first, DOC), second, DOC);
    expect(twice).toBe(withSurveyBlock(mine, second, DOC));
    expect(twice.startsWith(mine)).toBe(true);
  });
  fc.assert(property, { seed: 1 });
});

test("--claim enters what exists as passing without proof", async () => {
  const box = await shop({ claim: false });
  const features = [{ id: "cart.count", description: "Count items", acceptance: ["Two items give 2"] }];
  await box.script({ answer: { survey: "A cart", features } }).ok("analyze", "--claim");
  expect(box.status("cart.count")).toBe("passing");
  expect((await box.ok("list")).stdout).toMatch(/unverified.*cart\.count|cart\.count.*unverified/);
});

test("scan --ai fills only empty slots, runs nothing, and outlives the next scan", async () => {
  const box = await shop({ claim: false });
  const lint = `touch '${box.path("ran")}'`;
  box.script({ answer: { checks: { test: "other", lint, build: null } } });
  expect((await box.ok("scan", "--ai", "-v")).stdout).toContain(`lint: ${lint}`);
  expect((await box.ok("scan", "--json")).json.checks).toEqual({ lint, test: "node --test" });
  expect(box.exists("ran")).toBe(false);

  box.script({ answer: { checks: { build: "true" } } });
  expect((await box.foreman("scan", "--ai")).code).toBe(3);
});
