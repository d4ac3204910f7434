import fc from "fast-check";
import * as v from "valibot";
import { expect, test } from "vitest";
import { featureSchema } from "../../cli/backlog/feature-list/schema";
import { usualFeature } from "../../cli/backlog/feature-list/usual";
import { feature } from "../support/project";

test("the short way reads a feature exactly as the schema does, or not at all", () => {
  expect(usualFeature(feature("a"))).toEqual(v.parse(featureSchema, feature("a")));
  const key = fc.constantFrom(...Object.keys(featureSchema.entries), "origin");
  const value = fc.constantFrom(undefined, null, "", "passing", "text", 0, 3, true, [], ["a"], [1], {}, { unit: {} });
  const agrees = (name, changed) => {
    const item = JSON.parse(JSON.stringify(feature("a", { [name]: changed })));
    const short = usualFeature(item);
    if (short) expect(JSON.stringify(short)).toBe(JSON.stringify(v.parse(featureSchema, item)));
  };
  fc.assert(fc.property(key, value, agrees), { numRuns: 1500 });
});
