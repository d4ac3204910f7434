import fs from "node:fs";
import { type Project, requireRepository } from "../../project/project";
import type { Session } from "../../project/session";
import { inCodexSandbox, LEAVE_THE_SANDBOX } from "../../system/environment";
import { Failure } from "../../system/errors";

/** Says at once what Codex's sandbox would make fail, rather than after the checks have run. */
export function requireOutsideSandbox(
  session: Session,
  project: Project,
  { needsModel }: { needsModel: boolean },
): void {
  // The loop's implementer asks no reviewer and commits nothing.
  if (!inCodexSandbox() || session.isImplementer) return;
  const obstacles = [
    ...(needsModel && process.env.CODEX_SANDBOX_NETWORK_DISABLED === "1" ? ["no reviewer can reach a model"] : []),
    ...(isWritable(requireRepository(project).commonDir)
      ? []
      : ["git cannot commit, nor foreman keep a claim, as .git is read-only"]),
  ];
  if (obstacles.length > 0)
    throw new Failure("unavailable", `Inside Codex's sandbox ${obstacles.join(", and ")}.`, LEAVE_THE_SANDBOX);
}

function isWritable(folder: string): boolean {
  try {
    fs.rmdirSync(fs.mkdtempSync(`${folder}/foreman-probe-`));
    return true;
  } catch {
    return false;
  }
}
