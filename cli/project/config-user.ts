import os from "node:os";
import path from "node:path";
import { isObject } from "../system/objects";
import type { Place } from "./project";

/** Settings as a file has them, with no defaults filled in. */
export type Layer = Record<string, unknown>;

/** The settings that belong to a person. The rest say what a project's work must satisfy, so only a project sets them. */
export const USER_KEYS = ["reviewers", "implementer", "agents", "timeouts", "review.runTests"];

/** The user's own settings file, which applies to all their projects. */
export function userConfig(): Place {
  const { XDG_CONFIG_HOME, APPDATA } = process.env;
  // A relative path is ignored, as the XDG specification says. It would name a file inside the project.
  const folder = [XDG_CONFIG_HOME, process.platform === "win32" ? APPDATA : undefined].find(
    (candidate) => candidate && path.isAbsolute(candidate),
  );
  const file = path.join(folder ?? path.join(os.homedir(), ".config"), "foreman", "config.json");
  return { file, name: file };
}

export function isUserKey(key: string): boolean {
  return USER_KEYS.some((known) => key === known || key.startsWith(`${known}.`));
}

/** Separates what the user's file may hold from the keys that are ignored there. */
export function splitUserKeys(layer: Layer, prefix = ""): { kept: Layer; ignored: string[] } {
  const kept: Layer = {};
  const ignored: string[] = [];
  for (const [name, value] of Object.entries(layer)) {
    const key = prefix + name;
    if (!name.includes(".") && [...USER_KEYS, "version", "$schema"].includes(key)) kept[name] = value;
    else if (isObject(value) && USER_KEYS.some((known) => known.startsWith(`${key}.`))) {
      const inner = splitUserKeys(value, `${key}.`);
      kept[name] = inner.kept;
      ignored.push(...inner.ignored);
    } else ignored.push(key);
  }
  return { kept, ignored };
}

/**
 * Lays `over` on `under`, key by key. A list is replaced whole. So is an agent that `over` gives a command: it is
 * another program, which must not inherit a vendor, arguments or secrets.
 */
export function mergeLayers(under: Layer, over: Layer): Layer {
  const merged = Object.entries(over).map(([key, value]) => {
    const below = Object.hasOwn(under, key) ? under[key] : undefined;
    const merges = isObject(below) && isObject(value) && !Array.isArray(value.command);
    return [key, merges ? mergeLayers(below, value) : value];
  });
  return { ...under, ...Object.fromEntries(merged) };
}
