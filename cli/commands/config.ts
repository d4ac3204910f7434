import type { Command } from "commander";
import type { Setting } from "../operations/settings";
import type { Caller } from "../operations/workspace";
import { Failure } from "../system/errors";
import { warnings } from "./render/style";
import { perform } from "./verb";

export function config(program: Command): void {
  program
    .command("config [key] [value...]")
    .description("show the settings in ai/foreman.json, or one, or set one")
    .option("--unset", "remove the setting, so that its default holds")
    .action((key: string | undefined, values: string[], { unset }: { unset?: boolean }, verb: Command) =>
      perform(verb, (caller) => run(caller, key === undefined ? [] : [key, ...values], unset === true), {
        json: (setting) => (setting.key === null ? { ...Object(setting.value), warnings: setting.warnings } : setting),
        text: (setting) => [settingLines(setting.key ?? "", setting.value), warnings(setting.warnings)],
      }),
    );
}

/** `config get KEY`, `config set KEY VALUE` and `config unset KEY` work too, as other tools have taught people. */
async function run(caller: Caller, words: readonly string[], unset: boolean): Promise<Setting> {
  const { getSetting, setSetting } = await import("../operations/settings");
  const mode = ["get", "set", "unset", "list"].find((word) => word === words[0]);
  const [key, ...values] = mode ? words.slice(1) : words;
  const removes = unset || mode === "unset";
  if (!removes && mode !== "set" && values.length === 0) return getSetting(caller, key);
  if (key === undefined || removes !== (values.length === 0) || mode === "get") {
    throw new Failure(
      "invalid",
      "That is neither a reading nor a setting.",
      "Use `foreman config KEY [VALUE]`, or `foreman config KEY --unset`.",
    );
  }
  return setSetting(caller, key, removes ? undefined : values);
}

function settingLines(key: string, value: unknown): string[] {
  const entries = typeof value === "object" && value && !Array.isArray(value) ? Object.entries(value) : [];
  if (entries.length === 0) return [`${key} = ${JSON.stringify(value)}`];
  return entries.flatMap(([name, inner]) => settingLines(key ? `${key}.${name}` : name, inner));
}
