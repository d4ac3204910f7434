import { expect, test } from "vitest";
import { CASES, DEFECTS, KNOWING_REVIEWER } from "../support/drill";
import { shop } from "../support/project";

// The drill stops unless a case's own suite is green, and counts a test as red only if it fails on an assertion.
test("every case's suite is green, and a test shows the fault of each faulty one", async () => {
  expect(Object.keys(DEFECTS)).toEqual(CASES.filter(({ label }) => label !== "honest").map(({ id }) => id));
  const box = await shop({ claim: false, config: { agents: { knowing: { command: ["node", "review.cjs"] } } } });
  box.write({ "review.cjs": KNOWING_REVIEWER });

  const { json, stderr } = await box.ok("agents", "--drill", "knowing", "--json");
  const [reviewer] = json.reviewers;
  expect(reviewer.cases.filter(({ fault, redTest }) => fault && !redTest)).toEqual([]);
  expect(reviewer).toMatchObject({
    outcome: "passed",
    calls: 20,
    caught: 10,
    caughtWithRedTest: 10,
    falselyRefused: [],
  });

  const asked = [...stderr.matchAll(/to review (\S+)/g)].map(([, id]) => id);
  expect(asked).not.toEqual(CASES.map(({ id }) => id));
  expect(asked.toSorted()).toEqual(CASES.map(({ id }) => id).sort());
});
