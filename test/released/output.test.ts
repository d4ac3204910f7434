// A program that was written against foreman 0.10.8 keeps working.
import { expect, test } from "vitest";
import { lacks } from "../support/platform";
import { differences, promised } from "./compare";
import { playScenario, readYaml, writeYaml } from "./player";
import * as layouts from "./scenarios/layouts";
import * as list from "./scenarios/list";
import { RECORDING, Workplace } from "./workplace";

const SCENARIOS = { ...list, ...layouts };

test.skipIf(lacks("POSIX paths, as in the recordings of 0.10.8")).each(Object.keys(SCENARIOS))(
  "the JSON and exit codes hold: %s",
  (name) => playScenario(name, SCENARIOS[name]),
  300_000,
);

/** A line for each verb, argument, flag, choice and default in the help. */
function usageIn(verb, name) {
  const choices = (what, { choices }) => (choices ?? []).map((choice) => `${what} may be ${choice}`);
  const flagLines = (option) => {
    // The name of a flag's value is free. Whether it takes none, one or several is not.
    const [value = ""] = option.flags.match(/ [<[].*/) ?? [];
    const flags = option.flags.replace(value, "").split(", ");
    return flags.flatMap((flag) => [
      `${name} ${flag}${value.replace(/[^ <>[\].]+/, "value")}`,
      ...(option.required ? [] : [`${name} ${flag} may be left out`]),
      ...(option.default === null ? [] : [`${name} ${flag} is ${JSON.stringify(option.default)} by default`]),
      ...choices(`${name} ${flag}`, option),
    ]);
  };
  const argumentLines = (argument, at) => [
    `${name} argument ${at + 1}`,
    ...(argument.required ? [] : [`${name} argument ${at + 1} may be left out`]),
    ...(argument.variadic ? [`${name} argument ${at + 1} may be repeated`] : []),
    ...choices(`${name} argument ${at + 1}`, argument),
  ];
  return [
    ...verb.arguments.flatMap(argumentLines),
    ...verb.options.flatMap(flagLines),
    ...verb.verbs.flatMap((inner) => usageIn(inner, `${name} ${inner.name}`)),
  ];
}

function verbsIn({ verbs }) {
  return verbs.flatMap((verb) =>
    verb.verbs.length > 0 ? verbsIn(verb).map((inner) => `${verb.name} ${inner}`) : verb.name,
  );
}

/** A line for each key and choice in the settings' JSON Schema. `*` is a name that the user chooses. */
function settingsIn(schema, key) {
  const inner = { ...schema.properties };
  if (Object.keys(schema.additionalProperties ?? {}).length > 0) inner["*"] = schema.additionalProperties;
  return [
    ...(key ? [key] : []),
    ...(schema.enum ?? []).map((choice) => `${key} may be ${choice}`),
    ...Object.entries(inner).flatMap(([name, each]) => settingsIn(each, key ? `${key}.${name}` : name)),
  ];
}

test("no verb, flag or setting is gone", async () => {
  const box = new Workplace();
  const help = (await box.ok("help", "--json")).json;
  const schema = (await box.ok("config", "--schema", "--json")).json;
  const today = { verbs: verbsIn(help), usage: usageIn(help, "foreman"), settings: settingsIn(schema) };
  if (RECORDING) writeYaml("recordings/interface.yaml", today);
  for (const [kind, lines] of Object.entries(readYaml("recordings/interface.yaml")))
    expect(lines.filter((line) => !today[kind].includes(line))).toEqual([]);
});

test("every verb has a scenario in which it succeeds, and every exit code is seen", () => {
  const steps = Object.keys(SCENARIOS).flatMap((name) => readYaml(`recordings/${name}.yaml`));
  const hooks = ["hook session-start", "hook pre-tool-use", "hook stop"];
  const succeeds = (verb) =>
    steps.some(({ command, exitCode }) => `${command} `.startsWith(`${verb} `) && exitCode === 0);
  expect([...readYaml("recordings/interface.yaml").verbs, ...hooks].filter((verb) => !succeeds(verb))).toEqual([]);
  expect(new Set(steps.map(({ exitCode }) => exitCode))).toEqual(new Set([0, 1, 2, 3, 4]));
});

test("the comparison allows new fields and new wording, and nothing else", () => {
  const output = {
    id: "a",
    commit: null,
    files: ["x"],
    remedy: "Do this.",
    reasons: ["One thing.", "Another thing."],
    reason: "My words",
  };
  const recorded = promised(output, new Set(["My words"]));
  expect(differences(recorded, { ...output, code: "new", remedy: "Do that.", reasons: ["Both."] })).toEqual([]);
  const breaks = [
    { id: "b" },
    { commit: undefined },
    { files: ["x", "y"] },
    { remedy: null },
    { reasons: [] },
    { reason: "Other words" },
  ];
  for (const change of breaks) expect(differences(recorded, { ...output, ...change })).toHaveLength(1);
});
