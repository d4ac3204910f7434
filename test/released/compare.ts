// The rule for JSON output: every recorded field is still there, with the same value. New fields are allowed.
// Only the type is kept of a sentence for people, and of a duration.

const TEXT = "<text>";
const NUMBER = "<number>";

/** Fields that hold foreman's own sentences, or a program's output. A single word in one is a code, and is kept. */
const SENTENCES = new Set(
  `additionalContext advice commands detail error examples group message next notes permissionDecisionReason reason
  reasons remedy role script summary tail warnings why`.split(/\s+/),
);
/** For these verbs, `text` and `description` are sentences too. Elsewhere they are what the user wrote. */
const PROSE_VERBS = /^(context|help|playbook)\b/;
const VARYING_NUMBERS = new Set(["durationMs", "writtenMs"]);
/** Lists that may grow, and whose order is free. */
const OPEN_LISTS = /\.(globalOptions|options|playbooks|written)$/;

const VARYING_TEXT = [
  [/\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z/g, "<time>"],
  [/\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(Z|[+-]\d\d:\d\d)/g, "<time in seconds>"],
  [/\b\d{17}\b/g, "<time in digits>"],
  [/\d{4}-\d\d-\d\d/g, "<date>"],
  [/\b[0-9a-f]{40}\b/g, "<git id>"],
  [/(?<=(shop|foreman\/[\w./-]+)-)[0-9a-f]{6,8}\b/g, "<hash>"],
  [/(?<=\.git\/foreman\/)\S+/g, "<file>"],
  [/(?<=PATH=)\S+/g, "<folders>"],
];

/** Replaces what differs from one run to the next. `paths` maps each temporary path to its placeholder. */
export function normalise(value, paths) {
  if (Array.isArray(value)) return value.map((item) => normalise(item, paths));
  if (isObject(value)) return mapValues(value, (item) => normalise(item, paths));
  if (typeof value !== "string") return value;
  return [...Object.entries(paths), ...VARYING_TEXT].reduce((text, [from, to]) => text.replaceAll(from, to), value);
}

/** What is promised of a step. The words that the user has `given` are data in any field, and are kept. */
export function promised(step, given) {
  const keys = PROSE_VERBS.test(step.command) ? new Set([...SENTENCES, "text", "description"]) : SENTENCES;
  return withTypes(step, (key, text) => keys.has(key) && /\s/.test(text) && !given.has(text));
}

function withTypes(value, isSentence, key = "") {
  if (Array.isArray(value)) {
    const items = value.map((item) => withTypes(item, isSentence, key));
    return items.length > 0 && items.every((item) => item === TEXT) ? [TEXT] : items;
  }
  if (isObject(value)) return mapValues(value, (item, name) => withTypes(item, isSentence, name));
  if (typeof value === "number" && VARYING_NUMBERS.has(key)) return NUMBER;
  return typeof value === "string" && isSentence(key, value) ? TEXT : value;
}

/** Each place where `actual` breaks what was recorded, as a line to read. */
export function differences(recorded, actual, at = "") {
  const unless = (holds) => (holds ? [] : [`${at}: was ${JSON.stringify(recorded)}, is ${JSON.stringify(actual)}`]);
  if (recorded === TEXT) return unless(typeof actual === "string" && actual !== "");
  if (recorded === NUMBER) return unless(typeof actual === "number");
  if (Array.isArray(recorded)) {
    if (!Array.isArray(actual)) return unless(false);
    if (recorded.length === 1 && recorded[0] === TEXT)
      return unless(actual.length > 0 && actual.every((item) => typeof item === "string"));
    if (OPEN_LISTS.test(at))
      return unless(recorded.every((item) => actual.some((other) => differences(item, other).length === 0)));
    if (actual.length !== recorded.length) return unless(false);
  } else if (!isObject(recorded) || !isObject(actual)) return unless(recorded === actual);
  return Object.entries(recorded).flatMap(([key, item]) => differences(item, actual[key], at ? `${at}.${key}` : key));
}

function isObject(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function mapValues(object, change) {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));
}
