// Writes the reference of commands and settings from the program itself: `npm run docs`. Without that, a stale page fails.
import { expect, test } from "vitest";
import { Sandbox } from "../support/sandbox";

const NOTICE = "<!-- Generated from the program by `npm run docs`. Edit the program, not this page. -->";
const ask = async (...args) => (await new Sandbox().ok(...args)).json;
const code = (text) => `\`${text}\``;
const sentence = (text) => `${text[0].toUpperCase()}${text.slice(1)}.`;
const page = (...blocks) => `${[NOTICE, ...blocks].flat(Number.POSITIVE_INFINITY).filter(Boolean).join("\n\n")}\n`;

function flagLine({ flags, description, choices, default: fallback }) {
  const more = [choices?.join(", "), fallback !== null && String(fallback) && `default: ${fallback}`].filter(Boolean);
  return `- ${code(flags)}: ${description}${more.length > 0 ? ` (${more.join("; ")})` : ""}`;
}

/** `described` maps each line so far to its verb, so that a flag which verbs share is described once. */
function flagList(options, verb, described) {
  const own = options.filter(({ flags }) => !flags.includes("--help"));
  for (const line of own.map(flagLine)) described.set(line, described.get(line) ?? verb);
  const describedBy = (name) => own.filter((option) => described.get(flagLine(option)) === name);
  const others = [...new Set(own.map((option) => described.get(flagLine(option))))].filter((name) => name !== verb);
  const longName = ({ flags }) => code(/--[\w-]+/.exec(flags)[0]);
  const shared = others.map((name) => `- ${describedBy(name).map(longName).join(", ")}: as for ${code(name)}`);
  return [...describedBy(verb).map(flagLine), ...shared].join("\n");
}

function verbBlocks({ name, description, arguments: given, options, verbs }, described, parent) {
  if (verbs.length > 0) return verbs.map((verb) => verbBlocks(verb, described, name));
  const words = given.map(({ name, required, variadic, choices }) => {
    const word = `${choices?.join("|") ?? name}${variadic ? "..." : ""}`;
    return required ? `<${word}>` : `[${word}]`;
  });
  const verb = parent ? `${parent} ${name}` : name;
  return [`### ${code([verb, ...words].join(" "))}`, sentence(description), flagList(options, verb, described)];
}

function settingLines({ properties, additionalProperties }, prefix = "") {
  const entries = Object.entries(properties ?? { NAME: additionalProperties });
  return entries.flatMap(([key, schema]) => {
    const isGroup = schema.properties ?? schema.additionalProperties?.properties;
    if (isGroup) return settingLines(schema, `${prefix}${key}.`);
    const choices = schema.enum ? ` One of ${schema.enum.join(", ")}.` : "";
    const fallback = "default" in schema ? ` = ${code(JSON.stringify(schema.default))}` : "";
    return `- ${code(prefix + key)}${fallback}: ${schema.description}${choices}`;
  });
}

test("the command reference is fresh", async () => {
  const { options, verbs } = await ask("--help", "--json");
  const shown = verbs.filter(({ name }) => name !== "help");
  const described = new Map();
  const groups = [...new Set(shown.map(({ group }) => group))].map((heading) => [
    `## ${heading}`,
    shown.filter(({ group }) => group === heading).map((verb) => verbBlocks(verb, described)),
  ]);
  const opening = [
    "# Commands",
    "`foreman VERB --help` adds examples, and [Output](output.md) has the exit codes and JSON. Every verb takes:",
  ];
  await expect(page(opening, flagList(options, "foreman", described), groups)).toMatchFileSnapshot(
    "../../docs/reference/commands.md",
  );
});

test("the settings reference is fresh", async () => {
  const opening = [
    "# Settings",
    "Set one with `foreman config KEY VALUE`. Each is optional, and is shown with its default. [Files](files.md#settings) says where they are stored, and which file wins.",
  ];
  const lines = settingLines(await ask("config", "--schema")).join("\n");
  await expect(page(opening, lines)).toMatchFileSnapshot("../../docs/reference/settings.md");
});
