import fs from "node:fs";
import path from "node:path";
import { legacyHookDecode as decode } from "@exodus/bytes/encoding-lite.js";
import { parse as parseJsonc } from "jsonc-parser";
import { isFile, listFolder } from "../system/files";
import { valueAt } from "../system/objects";
import { brief } from "../system/text";
import { parseToml } from "../system/toml";

/** The description in the project's manifest, or else the README's first line of text, or else the folder's name. */
export function guessGoal(root: string): string {
  const read = (name: RegExp): string => {
    const file = listFolder(root).find((entry) => name.test(entry) && isFile(path.join(root, entry)));
    return file ? decode(fs.readFileSync(path.join(root, file))) : "";
  };
  const pyproject = parseToml(read(/^pyproject\.toml$/)).table;
  const described = [
    valueAt(parseToml(read(/^Cargo\.toml$/)).table, "package.description"),
    valueAt(parseJsonc(read(/^package\.json$/)), "description"),
    valueAt(pyproject, "project.description"),
    valueAt(pyproject, "tool.poetry.description"),
  ].find((value): value is string => typeof value === "string" && value !== "");
  const opening = read(/^readme(\.\w+)?$/i)
    .split("\n")
    .slice(0, 20)
    .find((line) => /^\p{L}/u.test(line));
  return brief(described ?? opening ?? path.basename(root), 300);
}
