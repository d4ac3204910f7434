import fs from "node:fs";
import path from "node:path";
import type { Symptom } from "../../project/findings";
import { readText } from "../../system/files";
import { Markdown } from "../../system/markdown/markdown";
import { pathFrom, staysWithin } from "../../system/paths";
import { guidesListedIn } from "../files/guides";
import type { Member, Team } from "../files/members";

const SOUL_LINES = 60;
/** The characters that OpenClaw loads of each file, and of all together. */
const HOST_LIMITS = {
  "AGENTS.md": 20_000,
  "SOUL.md": 20_000,
  "IDENTITY.md": 20_000,
  "MEMORY.md": 20_000,
  "USER.md": 4000,
};
const HOST_TOTAL = 60_000;

export function hostFiles({ root }: Team, { folder, name }: Member): Symptom[] {
  const own = filesIn(root, folder);
  const symptoms: Symptom[] = [];
  const warn = (kind: string, file: string, message: string, remedy: string): number =>
    symptoms.push({ kind, severity: "warning", path: file, message, remedy });
  const shorten = "Move what is not needed in every session to a role guide.";

  for (const { file, text, limit } of folder === root ? own : [...filesIn(root, root), ...own]) {
    const lines = text.trimEnd().split(/\r\n?|\n/).length;
    if (path.basename(file) === "SOUL.md" && lines > SOUL_LINES)
      warn("long-soul", file, `${file} has ${lines} lines; a soul should fit in ${SOUL_LINES}.`, shorten);
    if (text.length > limit)
      warn("cut-by-host", file, `${file} has ${text.length} characters; OpenClaw cuts it to ${limit}.`, shorten);
  }
  const total = own.reduce((sum, { text, limit }) => sum + Math.min(text.length, limit), 0);
  if (total > HOST_TOTAL) {
    const message = `${name}'s files have ${total} characters together; OpenClaw cuts them to ${HOST_TOTAL}.`;
    warn("cut-by-host", pathFrom(root, folder) || ".", message, shorten);
  }
  return symptoms;
}

export function pathsLeadingOut({ root }: Team, { name, folder, writes, reads }: Member): Symptom[] {
  const rules = filesIn(root, folder).find(({ file }) => path.basename(file) === "AGENTS.md");
  const guides = guidesListedIn(new Markdown(rules?.text ?? "")).flatMap(
    (guide) => [folder, root].map((home) => path.resolve(home, guide)).find(fs.existsSync) ?? [],
  );
  const loaded = [...Object.keys(HOST_LIMITS), "memory", ...guides];
  return [...new Set([...writes, ...reads, ...loaded.map((file) => pathFrom(root, path.resolve(folder, file)))])]
    .filter((file) => !staysWithin(root, file))
    .map((file) => ({
      kind: "outside-path",
      severity: "warning",
      path: file,
      message: `${file}, of ${name}, leads out of the workspace and is not read.`,
      remedy: "Move the file into the workspace, or stop listing it.",
    }));
}

function filesIn(root: string, folder: string): { file: string; text: string; limit: number }[] {
  return Object.entries(HOST_LIMITS).flatMap(([name, limit]) => {
    const file = pathFrom(root, path.join(folder, name));
    const text = staysWithin(root, file) ? readText(path.join(root, file), file)?.text : undefined;
    return text === undefined ? [] : { file, text, limit };
  });
}
