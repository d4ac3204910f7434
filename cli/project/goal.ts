import fs from "node:fs";
import path from "node:path";
import { listFolder } from "../system/files";
import { brief } from "../system/text";

/** What a project says of itself: its manifest's description, else the README's first sentence, else its name. */
export function guessGoal(root: string): string {
  const read = (name: RegExp): string => {
    const file = listFolder(root).find(
      (entry) => name.test(entry) && fs.statSync(path.join(root, entry), { throwIfNoEntry: false })?.isFile(),
    );
    return file ? fs.readFileSync(path.join(root, file), "utf8").slice(0, 20_000) : "";
  };
  const described = /^\W*description"?\s*[:=]\s*"((?:[^"\\\n]|\\.)+)"/m.exec(
    read(/^(package\.json|pyproject\.toml|Cargo\.toml)$/),
  );
  const opening = read(/^readme(\.\w+)?$/i)
    .split("\n")
    .slice(0, 20)
    .find((line) => /^\p{L}/u.test(line));
  return brief(described?.[1]?.replaceAll('\\"', '"') ?? opening ?? path.basename(root), 300);
}
