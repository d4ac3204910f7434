import { Argument, type Command, Option } from "commander";
import type { Session } from "../project/session";
import { TDD_MODES, type TddMode } from "../project/tiers";
import type { SettingValue } from "../setup/settings";
import { Failure } from "../system/errors";
import { command, nextStep, warningLines } from "./render/style";
import { perform } from "./verb";

interface Options {
  unset?: boolean;
  schema?: boolean;
}

export function config(program: Command): void {
  program
    .command("config [key] [value...]")
    .description("show the settings in ai/foreman.json, or one, or set one")
    .option("--unset", "remove the setting, so that its default applies")
    .addOption(new Option("--schema", "print the file's JSON Schema, for an editor").conflicts("unset"))
    .action((key: string | undefined, values: string[], { unset, schema }: Options, verb: Command) => {
      if (schema) return perform(verb, () => jsonSchema(key), { text: (all) => [JSON.stringify(all, null, 2)] });
      return perform(verb, (session) => getOrSet(session, key === undefined ? [] : [key, ...values], unset === true), {
        json: (setting) => (setting.key === null ? { ...Object(setting.value), warnings: setting.warnings } : setting),
        text: (setting) => [settingLines(setting.key ?? "", setting.value), warningLines(setting.warnings)],
      });
    });
}

async function jsonSchema(key: string | undefined): Promise<object> {
  if (key !== undefined) throw new Failure("invalid", "--schema is for the whole file.", "Leave the key out.");
  return (await import("../setup/settings")).JSON_SCHEMA;
}

/** `config get KEY`, `config set KEY VALUE` and `config unset KEY` work too, as they do in other tools. */
async function getOrSet(session: Session, words: readonly string[], unset: boolean): Promise<SettingValue> {
  const { getSetting, setSetting } = await import("../setup/settings");
  const mode = ["get", "set", "unset", "list"].find((word) => word === words[0]);
  const [key, ...values] = mode ? words.slice(1) : words;
  const removes = unset || mode === "unset";
  if (!removes && mode !== "set" && values.length === 0) return getSetting(session, key);
  if (key === undefined || removes !== (values.length === 0) || mode === "get") {
    throw new Failure(
      "invalid",
      "These arguments neither read a setting nor set one.",
      "Use `foreman config KEY [VALUE]`, or `foreman config KEY --unset`.",
    );
  }
  return setSetting(session, key, removes ? undefined : values);
}

function settingLines(key: string, value: unknown): string[] {
  const entries = typeof value === "object" && value && !Array.isArray(value) ? Object.entries(value) : [];
  if (entries.length === 0) return [`${key} = ${JSON.stringify(value)}`];
  return entries.flatMap(([name, inner]) => settingLines(key ? `${key}.${name}` : name, inner));
}

const MEANINGS: Record<TddMode, string> = {
  strict: "a feature must add tests, and they must fail without it",
  recommended: "the reviewer and the receipt are told whether a feature's tests fail without it",
  disabled: "new tests are not tried on the old code",
};

export function tdd(program: Command): void {
  program
    .command("tdd")
    .addArgument(new Argument("[mode]").choices(TDD_MODES))
    .description("show or set whether new tests must fail without their feature")
    .action((mode: TddMode | undefined, _options: object, verb: Command) =>
      perform(verb, async (session) => (await import("../setup/settings")).tdd(session, mode), {
        text: (result, session) => [
          `TDD is ${result.mode}: ${MEANINGS[result.mode]}.`,
          nextStep(command(session, "next")),
        ],
      }),
    );
}
