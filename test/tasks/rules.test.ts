import fc from "fast-check";
import { expect, test } from "vitest";
import { commandOf, runCriterion, STATUSES } from "../../cli/tasks/feature";
import { dependantsOf, graphProblems } from "../../cli/tasks/graph";
import { Order } from "../../cli/tasks/order";
import { feature } from "../support/project";

const fields = fc.record({
  status: fc.constantFrom(...STATUSES),
  priority: fc.integer({ min: 1, max: 3 }),
  dependsOn: fc.uniqueArray(fc.nat(7).map(String), { maxLength: 2 }),
});
const lists = fc.array(fields, { maxLength: 8 }).map((all) => all.map((each, at) => feature(`${at}`, each)));

test("the best feature is the first of those ready, and all others unfinished are explained", () => {
  fc.assert(
    fc.property(lists, (features) => {
      const unfinished = features.filter(({ status }) => status !== "passing" && status !== "deprecated");
      const ready = unfinished.filter(
        ({ id, status, dependsOn }) =>
          id !== "0" &&
          status !== "blocked" &&
          status !== "failed" &&
          dependsOn.every((other) => features[other]?.status === "passing"),
      );
      const rank = ({ status, priority }) => priority + (status === "needs_review" ? 0 : 10);
      const order = new Order(features, new Map([["0", "ann"]]));
      expect(order.best()).toBe(ready.toSorted((a, b) => rank(a) - rank(b))[0]);
      expect([...order.waiting(), ...ready].map(({ id }) => id).sort()).toEqual(unfinished.map(({ id }) => id));
    }),
  );
});

test("a cycle is reported exactly when there is one, and is a real one", () => {
  fc.assert(
    fc.property(lists, (features) => {
      let left = features;
      for (const _ of features) left = left.filter(({ dependsOn }) => left.some(({ id }) => dependsOn.includes(id)));
      const cycles = graphProblems(features).filter(({ kind }) => kind === "cycle");
      expect(cycles.length > 0).toBe(left.length > 0);
      for (const { ids } of cycles) {
        for (const [at, id] of ids.entries()) expect(features[id].dependsOn).toContain(ids[(at + 1) % ids.length]);
      }
    }),
  );
});

test("a chain of 20,000 is walked, and so is the ring that it closes into", () => {
  const chain = Array.from({ length: 20_000 }, (_, at) =>
    feature(`${at}`, { dependsOn: at < 19_999 ? [`${at + 1}`] : [] }),
  );
  expect(graphProblems(chain)).toEqual([]);
  expect(new Order(chain).best().id).toBe("19999");
  expect(dependantsOf(chain, ["19999"])).toHaveLength(19_999);
  chain.at(-1).dependsOn.push("0");
  expect(graphProblems(chain).map(({ message }) => message)).toEqual([
    expect.stringMatching(/^.{0,100} and 19988 more$/),
  ]);
});

test("any command survives as a criterion", () => {
  const commands = fc
    .string({ unit: fc.constantFrom("`", " ", "a", "\n", "$", "'") })
    .filter((text) => text.trim() !== "");
  fc.assert(fc.property(commands, (command) => commandOf(runCriterion(command)) === command.trim()));
});

test.each(["run: `a` and it is fast", "run: `a` or `b`", "run: a", "run: ` `", "do run: `a`"])(
  "%s is prose",
  (text) => {
    expect(commandOf(text)).toBeUndefined();
  },
);
