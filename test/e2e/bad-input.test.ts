import { expect, test } from "vitest";
import { backlog, LIST, stateOf } from "../support/backlog";
import { feature, listOf } from "../support/project";
import { Sandbox } from "../support/sandbox";

const GOOD = `${JSON.stringify(listOf([feature("a", { description: "Café" })]), null, 2)}\n`;

test.each([
  ["empty", "", /it is empty/],
  ["cut short", GOOD.slice(0, 90), /line \d+, column \d+/],
  ["with a trailing comma", GOOD.replace('"manual"', '"manual",'), /trailing comma at line \d+/],
  ["in conflict", GOOD.replace("\n", "\n<<<<<<< HEAD\n"), /conflict markers at line 2/],
  ["in Latin-1", Buffer.from(GOOD, "latin1"), /not UTF-8: line 5/],
  ["in UTF-16", Buffer.from(`\ufeff${GOOD}`, "utf16le"), /UTF-16/],
  ["of something else", '{"features":["age","height"]}', /not a feature list/],
  ["with a bad status", GOOD.replace("failing", "done"), /features\[0\]\.status/],
  ["nested without end", `{"a":1,"b":${"[".repeat(50_000)}`, /nested too deeply/],
])("a list %s is named and left alone", async (_, content, cause) => {
  const box = backlog([feature("a")]).write({ [LIST]: content });
  const before = stateOf(box);
  const verbs = [["init"], ["next"], ["add", "b", "B"]];
  for (const { code, json } of await Promise.all(verbs.map((args) => box.foreman(...args, "--json")))) {
    expect(json.error).toMatch(cause);
    expect(json.error).toContain(LIST);
    expect([code, json.remedy]).toEqual([2, expect.stringContaining("init --restore")]);
  }
  expect(stateOf(box)).toEqual(before);
});

test("a tick.md that is empty or in UTF-16 is named", async () => {
  const box = new Sandbox().write({ "tick.md": "" });
  expect((await box.foreman("list", "--json")).json.remedy).toContain("tick.md has no task in it");
  box.write({ "tick.md": Buffer.from("\ufeff- [ ] Buy flour\n", "utf16le") });
  const { code, json } = await box.foreman("list", "--json");
  expect([code, json.error]).toEqual([2, expect.stringMatching(/^tick\.md is not UTF-8: .*UTF-16/)]);
});

test("a BOM and CRLF are kept", async () => {
  const text = `\ufeff${GOOD.replaceAll("\n", "\r\n")}`;
  const box = backlog([]).write({ [LIST]: text });
  await box.ok("deprecate", "a");
  expect(box.read(LIST)).toBe(text.replace("failing", "deprecated"));
});

test("duplicates, unknown dependencies and cycles are named, and the rest goes on", async () => {
  const box = backlog([
    feature("twin"),
    feature("twin"),
    feature("lost", { dependsOn: ["nobody"] }),
    feature("ring", { dependsOn: ["ring"] }),
    feature("fine"),
  ]);
  expect((await box.ok("next")).stdout).toMatch(/Started fine.*duplicate id "twin".*unknown "nobody".*ring → ring/s);
  expect((await box.foreman("deprecate", "twin")).code).toBe(2);
});

test.each(["../../escaped", "$(touch escaped); it's", "__proto__"])("the id %s is only a name", async (id) => {
  const box = backlog([]);
  await box.ok("add", id, "Odd");
  const pasted = /foreman done (.*)\n$/.exec((await box.ok("next")).stdout)[1];
  expect((await box.start("sh", ["-c", `foreman block ${pasted} -r why`])).code).toBe(0);
  expect(box.status(id)).toBe("blocked");
  expect((await box.start("find", [box.outside, "-name", "*escaped*"])).stdout).toBe("");
});

test("damaged claims name a remedy that works", async () => {
  const box = backlog([feature("a")]).write({ ".git/foreman/claims.json": "" });
  expect(await box.foreman("next")).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/claims\.json.*Remove it/s),
  });
  box.write({ ".git/foreman/claims.json": null });
  expect((await box.ok("next")).stdout).toContain("Started a");
});
