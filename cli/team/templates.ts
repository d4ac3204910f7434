import fs from "node:fs";
import path from "node:path";
import feedbackLog from "../../ai-template/team/feedback-log.md?raw";
import heartbeat from "../../ai-template/team/heartbeat.md?raw";
import identity from "../../ai-template/team/identity.md?raw";
import memberRules from "../../ai-template/team/member-rules.md?raw";
import memory from "../../ai-template/team/memory.md?raw";
import roleGuide from "../../ai-template/team/role-guide.md?raw";
import rootRules from "../../ai-template/team/root-rules.md?raw";
import soul from "../../ai-template/team/soul.md?raw";
import thesis from "../../ai-template/team/thesis.md?raw";
import user from "../../ai-template/team/user.md?raw";
import { FEEDBACK_LOG, SHARED } from "../project/layouts/team";
import { Failure, unlessMissing } from "../system/errors";
import { writeFile } from "../system/files";
import { withFileLock } from "../system/lock";
import { pathFrom, staysWithin } from "../system/paths";
import { fill } from "../system/text";

export const FEEDBACK_FILES = { [FEEDBACK_LOG]: feedbackLog };
export const TEAM_FILES = {
  "AGENTS.md": rootRules,
  "USER.md": user,
  [`${SHARED}/THESIS.md`]: thesis,
  ...FEEDBACK_FILES,
};
const OWN_FILES = { "SOUL.md": soul, "IDENTITY.md": identity, "MEMORY.md": memory };
export const LEAD_FILES = { ...OWN_FILES, "HEARTBEAT.md": heartbeat };
export const MEMBER_FILES = { ...OWN_FILES, "AGENTS.md": memberRules, "ROLE-GUIDE.md": roleGuide };

/** Writes those of the files that a folder lacks, and returns their paths from the root. */
export function writeMissing(
  root: string,
  folder: string,
  files: Record<string, string>,
  values: Record<string, string> = {},
): string[] {
  const isMissing = (file: string): boolean => !unlessMissing(() => fs.lstatSync(file));
  const missing = Object.entries(files)
    .map(([name, template]) => ({ file: path.join(folder, name), template }))
    .filter(({ file }) => isMissing(file));
  for (const { file } of missing) requireWithin(root, file);
  for (const { file, template } of missing)
    withFileLock(file, () => isMissing(file) && writeFile(file, fill(template, values)));
  return missing.map(({ file }) => pathFrom(root, file));
}

export function requireWithin(root: string, file: string): void {
  if (staysWithin(root, file)) return;
  const message = `${pathFrom(root, path.resolve(root, file))} leads out of the workspace.`;
  throw new Failure("invalid", message, `Use a path inside ${root}, with no link to elsewhere.`);
}
