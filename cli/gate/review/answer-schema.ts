import { closedObject } from "../../providers/provider";

const TEXT = { type: "string" };
const LINE = { type: ["integer", "null"] };
const TEST = { anyOf: [closedObject({ path: TEXT, content: TEXT }), { type: "null" }] };

/** The reviewer's answer. Every field is required, so null stands for none. */
export const ANSWER_SCHEMA = closedObject({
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
  return { type: "array", items: closedObject(properties) };
}
