import path from "node:path";
import { unlessFailure } from "../../system/errors";
import { readText, writeFile } from "../../system/files";
import type { Project } from "../project";
import type { Detection } from "./detect";

const unknown = (what: string): string => `echo "No ${what} command is known: add it to ai/init.sh." >&2`;

/** What ai/init.sh holds in place of a command that is not known yet. */
export const PLACEHOLDERS = {
  bootstrap: unknown("bootstrap"),
  dev: `${unknown("dev")}; exit 1`,
  build: unknown("build"),
};

/**
 * A project that was set up before it had any code has only placeholders in ai/init.sh. This replaces those whose
 * command is known by now. A line that the user wrote is never changed.
 */
export function fillPlaceholders({ root }: Project, { bootstrap, dev, checks }: Detection): void {
  const file = path.join(root, "ai/init.sh");
  const script = unlessFailure(() => readText(file));
  if (!script) return;
  const commands = new Map([
    [PLACEHOLDERS.bootstrap, bootstrap],
    [PLACEHOLDERS.dev, dev],
    [PLACEHOLDERS.build, checks.build],
  ]);
  const text = script.text.replace(/(?<=^[ \t]*)echo .*/gm, (line) => commands.get(line) ?? line);
  if (text !== script.text) writeFile(file, { ...script, text });
}
