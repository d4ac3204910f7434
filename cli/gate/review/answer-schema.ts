const TEXT = { type: "string" };
const LINE = { type: ["integer", "null"] };
const TEST = { anyOf: [closed({ path: TEXT, content: TEXT }), { type: "null" }] };

/** The reviewer's answer in a form that every CLI accepts: closed objects, every field required, and null for none. */
export const ANSWER_SCHEMA = closed({
  criteria: listOf({
    index: { type: "integer" },
    met: { type: "boolean" },
    evidence: listOf({ path: TEXT, line: LINE }),
    reason: TEXT,
    test: TEST,
  }),
  vetoes: listOf({ path: TEXT, reason: TEXT }),
  defects: listOf({
    path: TEXT,
    line: LINE,
    kind: { type: "string", enum: ["security", "data-loss", "crash", "wrong-result"] },
    input: TEXT,
    expected: TEXT,
    got: TEXT,
    test: TEST,
  }),
  concerns: { type: "array", items: TEXT },
  contradicts: listOf({ feature: TEXT, reason: TEXT }),
  summary: TEXT,
});

function listOf(properties: Record<string, object>): object {
  return { type: "array", items: closed(properties) };
}

function closed(properties: Record<string, object>): object {
  return { type: "object", properties, required: Object.keys(properties), additionalProperties: false };
}
