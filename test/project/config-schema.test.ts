import { expect, test } from "vitest";
import * as z from "zod/mini";
import { configSchema } from "../../cli/project/config";

/** foreman ignores an unknown key with a warning, so an editor should mark it too. */
const generated = z.toJSONSchema(configSchema, {
  target: "draft-07",
  io: "input",
  override: ({ jsonSchema }) => {
    if (jsonSchema.properties) jsonSchema.additionalProperties = false;
  },
});

test("the committed JSON Schema is fresh (`npm run docs` writes it)", async () => {
  await expect(`${JSON.stringify({ title: "ai/foreman.json", ...generated }, null, 2)}\n`).toMatchFileSnapshot(
    "../../ai-template/foreman.schema.json",
  );
});

test("every key has a description, and a default where it has one", () => {
  const undescribed = ({ properties = {}, additionalProperties }) => [
    ...Object.entries(properties).flatMap(([key, inner]) => (inner.description ? undescribed(inner) : key)),
    ...(additionalProperties ? undescribed(additionalProperties) : []),
  ];
  expect(undescribed(generated)).toEqual([]);
  expect(generated.properties.timeouts.properties.review).toMatchObject({ default: 900, exclusiveMinimum: 0 });
});
