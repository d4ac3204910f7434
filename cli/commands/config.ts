import { Argument, type Command, Option } from "commander";
import type { Session } from "../project/session";
import { TDD_MODES, type TddMode } from "../project/tiers";
import type { SettingValue } from "../setup/settings";
import { Failure } from "../system/errors";
import { groupBy } from "../system/objects";
import { someOf } from "../system/text";
import { command, dim, nextStep, warningLines } from "./render/style";
import { perform } from "./verb";

interface Options {
  unset?: boolean;
  global?: boolean;
  schema?: boolean;
}

export function config(program: Command): void {
  program
    .command("config [key] [value...]")
    .description("show the settings and where they come from, or one, or set one")
    .option("--global", "your own settings, for every project: reviewers, implementer, agents, timeouts")
    .option("--unset", "remove the setting, so that its default applies")
    .addOption(new Option("--schema", "print the file's JSON Schema, for an editor").conflicts("unset"))
    .action((key: string | undefined, values: string[], options: Options, verb: Command) => {
      if (options.schema)
        return perform(verb, () => jsonSchema(key), { text: (all) => [JSON.stringify(all, null, 2)] });
      return perform(verb, (session) => getOrSet(session, key === undefined ? [] : [key, ...values], options), {
        json: ({ key, value, ...rest }) => (key === null ? { ...Object(value), ...rest } : { key, value, ...rest }),
        text: (setting) => [
          settingLines(setting.key ?? "", setting.value),
          sourceLines(setting),
          warningLines(setting.warnings),
        ],
      });
    });
}

async function jsonSchema(key: string | undefined): Promise<object> {
  if (key !== undefined) throw new Failure("invalid", "--schema is for the whole file.", "Leave the key out.");
  return (await import("../setup/settings")).JSON_SCHEMA;
}

/** `config get KEY`, `config set KEY VALUE` and `config unset KEY` work too, as they do in other tools. */
async function getOrSet(session: Session, words: readonly string[], { unset, global }: Options): Promise<SettingValue> {
  const { getSetting, setSetting } = await import("../setup/settings");
  const mode = ["get", "set", "unset", "list"].find((word) => word === words[0]);
  const [key, ...values] = mode ? words.slice(1) : words;
  const removes = unset === true || mode === "unset";
  if (!removes && mode !== "set" && values.length === 0) return getSetting(session, key, { global });
  if (key === undefined || removes !== (values.length === 0) || mode === "get") {
    throw new Failure(
      "invalid",
      "These arguments neither read a setting nor set one.",
      "Use `foreman config KEY [VALUE]`, or `foreman config KEY --unset`.",
    );
  }
  return setSetting(session, key, removes ? undefined : values, { global });
}

function settingLines(key: string, value: unknown): string[] {
  const entries = typeof value === "object" && value && !Array.isArray(value) ? Object.entries(value) : [];
  if (entries.length === 0) return [`${key} = ${JSON.stringify(value)}`];
  return entries.flatMap(([name, inner]) => settingLines(key ? `${key}.${name}` : name, inner));
}

function sourceLines({ sources }: SettingValue): string[] {
  return [...groupBy(Object.keys(sources), (key) => sources[key])].map(([source, keys]) =>
    dim(`From ${source}: ${someOf(keys, 20)}`),
  );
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
      perform(verb, async (session) => (await import("../setup/tdd")).tdd(session, mode), {
        text: (result, session) => [
          `TDD is ${result.mode}: ${MEANINGS[result.mode]}.`,
          nextStep(command(session, "next")),
        ],
      }),
    );
}
