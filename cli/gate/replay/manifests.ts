import { isDeepStrictEqual } from "node:util";
import { stringify } from "smol-toml";
import { valueAt } from "../../system/objects";
import { parseToml } from "../../system/toml";

const RUNNER_KEYS = ["jest", "mocha", "ava"];
const TEST_SCRIPT = /test|e2e/;

/**
 * A manifest holds the runner's settings beside things that the new code needs, such as its dependencies. Returns the
 * new manifest with the base's settings for tests, or `undefined` where those have not changed.
 */
export function withBaseTestSettings(name: string, before: string | undefined, after: string): string | undefined {
  if (name === "package.json") return before === undefined ? undefined : mergePackage(before, after);
  if (name === "pyproject.toml") return mergePyproject(before ?? "", after);
  if (!["setup.cfg", "tox.ini"].includes(name)) return undefined;
  const [was, now] = [before ?? "", after].map((text) => splitPytest(text));
  return was?.pytest.replace(/\s+/g, "") === now?.pytest.replace(/\s+/g, "")
    ? undefined
    : `${now?.rest}\n${was?.pytest}\n`;
}

function mergePyproject(before: string, after: string): string | undefined {
  const now = parseToml(after);
  const pytest = valueAt(parseToml(before).table, "tool.pytest");
  if (now.error || isDeepStrictEqual(pytest, valueAt(now.table, "tool.pytest"))) return undefined;
  return stringify({ ...now.table, tool: { ...Object(now.table.tool), pytest } }, { numbersAsFloat: true });
}

function splitPytest(text: string): { pytest: string; rest: string } {
  const sections = text.split(/^(?=\[)/m);
  const isPytest = (section: string): boolean => /^\[(tool[.:])?pytest\b/.test(section);
  return {
    pytest: sections.filter(isPytest).join("\n"),
    rest: sections.filter((section) => !isPytest(section)).join(""),
  };
}

function mergePackage(before: string, after: string): string | undefined {
  const [was, now] = [parseObject(before), parseObject(after)];
  if (!was || !now) return undefined;
  const [oldScripts, newScripts] = [was, now].map(({ scripts }) => Object.entries<unknown>(Object(scripts)));
  const isNewHook = (name: string): boolean =>
    /^(pre|post)/.test(name) && TEST_SCRIPT.test(name) && !(name in Object(was.scripts));
  const scripts = Object.fromEntries([
    ...(newScripts ?? []).filter(([name]) => !isNewHook(name)),
    ...(oldScripts ?? []).filter(([name]) => TEST_SCRIPT.test(name)),
  ]);
  const merged = { ...now, ...Object.fromEntries(RUNNER_KEYS.map((key) => [key, was[key]])), scripts };
  return JSON.stringify(merged) === JSON.stringify({ ...now, scripts: now.scripts ?? {} })
    ? undefined
    : JSON.stringify(merged, null, 2);
}

function parseObject(text: string): Record<string, unknown> | undefined {
  try {
    return Object(JSON.parse(text));
  } catch {
    return undefined;
  }
}
