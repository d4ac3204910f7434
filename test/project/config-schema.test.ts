import { toJsonSchema } from "@valibot/to-json-schema";
import { expect, test } from "vitest";
import { configSchema } from "../../cli/project/config";

/** foreman ignores an unknown key with a warning, so an editor should mark it too. */
const generated = toJsonSchema(configSchema, {
  overrideSchema: ({ jsonSchema }) =>
    jsonSchema.properties ? { ...jsonSchema, additionalProperties: false } : undefined,
});

test("the committed JSON Schema is fresh (`npx vitest run config-schema -u` writes it)", async () => {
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
  expect(generated.properties.timeouts.properties.review).toMatchObject({ default: 300, exclusiveMinimum: 0 });
});
