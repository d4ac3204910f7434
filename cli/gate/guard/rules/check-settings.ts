import path from "node:path";
import { brief, clip } from "../../../system/text";
import type { Finding } from "../../../tasks/receipt";
import type { Change, Version } from "../../change/change";
import { looksEndToEnd } from "../../code-files";
import { narrowing } from "../commands/narrowing";
import { checkedFiles, pathMatcher } from "../commands/selection";
import { stepsOf } from "../commands/steps";
import { type ConfigEntry, readSettings } from "../settings/read";
import { isSettingsFile, SETTING_RULES, type SettingRule } from "../settings/table";
import { about, casesOf, type Summary, summarize } from "./rule";
import { cannotParse, couldNotParse } from "./syntax-errors";

const OFF = /^(false|off|0|allow)$/i;
const ON = /^(true|1)$/i;

/** Compares the settings of runners, linters and builds, by the rows of settings/table.ts. */
export function checkSettings(change: Change, prefix: string): Finding[] {
  const configs = change.files.filter((file) => isSettingsFile(file.path, prefix));
  const settings = new Map<Version | undefined, ConfigEntry[]>();
  const errors = new Map<Version | undefined, string>();
  for (const version of configs.flatMap(({ before, after }) => [before ?? [], after ?? []].flat())) {
    try {
      settings.set(version, readSettings(version.path, change.text(version) ?? ""));
    } catch (error) {
      errors.set(version, brief((error as Error).message, 200));
    }
  }
  const settingsOf = (version: Version | undefined, row: SettingRule): ConfigEntry[] => {
    if (!version || !row.files.test(path.posix.basename(version.path))) return [];
    return settings.get(version)?.filter(({ key }) => row.key.test(key)) ?? [];
  };
  return configs.flatMap((file): Finding | Finding[] => {
    const [oldError, newError] = [errors.get(file.before), errors.get(file.after)];
    if (newError) return cannotParse(file.path, newError);
    const folder = path.posix.dirname(file.path);
    // Settings move between the files of one folder, as from setup.cfg to pyproject.toml.
    const neighbours = configs.filter((other) => path.posix.dirname(other.path) === folder);
    // A project's first Playwright config does not affect its unit tests.
    const isAffected = !file.before && /(^|\/)playwright\.config\./.test(file.path) ? looksEndToEnd : () => true;
    const ways = SETTING_RULES.flatMap((row) => {
      if (!file.after || !row.files.test(path.posix.basename(file.path)) || (row.existing && !file.before)) return [];
      const own = settingsOf(file.after, row);
      const had = neighbours.flatMap(({ before }) => settingsOf(before, row));
      const isTouched = JSON.stringify(own) !== JSON.stringify(settingsOf(file.before, row));
      const has = neighbours.flatMap(({ after }) => settingsOf(after, row));
      const inherits = row.weakens === "unset" && /"extends"/.test(change.text(file.after) ?? "");
      return (isTouched && !inherits && weakening(change, folder, row, had, has, isAffected)) || [];
    });
    if (ways.length === 0) return oldError ? couldNotParse(file.path, oldError) : [];
    const whole = [...new Set(ways.map((way) => way.message))].join("; ");
    const message = clip(whole, 400);
    const isPartial = message !== whole || ways.some(({ details }) => details);
    return {
      kind: "check-weakened",
      severity: "block",
      path: file.path,
      message,
      ...(isPartial && { details: casesOf(ways) }),
    };
  });
}

function weakening(
  change: Change,
  folder: string,
  row: SettingRule,
  had: readonly ConfigEntry[],
  has: readonly ConfigEntry[],
  isAffected: (file: string) => boolean,
): Summary | undefined {
  const [old, now] = [had.flatMap(({ values }) => values), has.flatMap(({ values }) => values)];
  const name = (has[0] ?? had[0])?.key;
  const last = (key: string): string => key.slice(key.lastIndexOf(".") + 1);
  const keysWith = (settings: readonly ConfigEntry[], value: RegExp): string[] =>
    settings.flatMap(({ key, values }) => (value.test(values[0] ?? "") ? last(key) : []));
  const describe = (items: readonly string[], how: string): Summary | undefined =>
    items.length > 0 ? summarize(how, items, 3) : undefined;
  switch (row.weakens) {
    case "excludes":
    case "includes": {
      const [reads, tests] = row.over ?? [/./, false];
      const [was, is] = [includedBy(row, old), includedBy(row, now)];
      return describe(
        checkedFiles(change, folder, reads, tests).filter((file) => isAffected(file) && was(file) && !is(file)),
        `${name} now leaves out`,
      );
    }
    case "grows":
      if (now.some((value) => row.unless?.test(value))) return undefined;
      return describe(
        without(now, old).filter((value) => !row.except?.test(value)),
        `${name} now has`,
      );
    case "shrinks":
      return describe(
        without(old, now).filter((value) => !now.some((other) => other === "ALL" || value.startsWith(other))),
        `${name} no longer has`,
      );
    case "on":
      return describe(without(keysWith(has, ON), keysWith(had, ON)), "turns on");
    case "off":
      return describe(without(keysWith(has, OFF), keysWith(had, OFF)), "turns off");
    case "unset":
      return describe(
        without(keysWith(had, ON), keysWith(has, ON)).filter(() => !keysWith(has, ON).includes("strict")),
        "turns off",
      );
    case "lowered": {
      const level = (key: string): number =>
        has.reduce((most, each) => (last(each.key) === last(key) ? Math.max(most, Number(each.values[0])) : most), 0);
      return describe(
        had.flatMap(({ key, values }) => (level(key) < Number(values[0]) ? key : [])),
        "lowers",
      );
    }
    case "pytest-arguments": {
      const steps = (values: readonly string[]) =>
        stepsOf(`pytest ${values.join(" ").replace(/\s+/g, " ")}`, folder, () => undefined);
      const found = narrowing(change, steps(old), steps(now));
      return found?.isCertain ? about(name, found) : undefined;
    }
  }
}

function includedBy(row: SettingRule, values: readonly string[]): (file: string) => boolean {
  const patterns = values.filter((value) => !value.startsWith("..."));
  const plain = patterns.filter((value) => !value.startsWith("!"));
  const chosen = pathMatcher(plain);
  const negated = pathMatcher(patterns.flatMap((value) => (value.startsWith("!") ? value.replace(/^!+/, "") : [])));
  if (row.weakens === "excludes") return (file) => !chosen(file) || negated(file);
  // A spread brings in the tool's own defaults.
  return (file) => (plain.length === 0 || patterns.length < values.length || chosen(file)) && !negated(file);
}

function without(items: readonly string[], others: readonly string[]): string[] {
  const known = new Set(others);
  return [...new Set(items)].filter((item) => !known.has(item));
}
