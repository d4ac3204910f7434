import fs from "node:fs";
import path from "node:path";
import { findProject, lastGoodFile, type Project, projectAt } from "../../project/project";
import type { Session } from "../../project/session";
import { realPath } from "../../system/paths";
import type { Write } from "../../system/shell-writes";
import { featuresIfSound } from "../../tasks/read-list";
import { type Input, writesOf } from "./input";
import { ownershipRefusal } from "./ownership";

const STATE_PATH = /^(.*)[\\/]ai(?:[\\/](feature_list\.json|progress\.log|receipts|\*)(?:[\\/].*)?)?$/s;

const LIST_VERBS =
  "Use `foreman add` or `foreman edit` to change features, `foreman done` to pass one, `foreman note` for notes, " +
  "and `foreman block`, `fail`, `reopen` or `deprecate` for any other status.";
const INSTEAD: Record<string, string> = {
  "progress.log": 'Use `foreman note "<text>"` to add to the log.',
  receipts: "Use `foreman done` to earn a receipt, or `foreman reopen <id>` to take a pass back.",
};

export function refusal(session: Session, input: Input): string | undefined {
  for (const { file, removes } of writesOf(session.cwd, input)) {
    // Removing a link leaves what it points to.
    const real = removes ? path.join(realPath(path.dirname(file)), path.basename(file)) : realPath(file);
    for (const candidate of new Set([real, path.resolve(file)])) {
      const write = { file: candidate, removes };
      const reason = stateRefusal(session, write) ?? ownershipRefusal(session, input, write);
      if (reason) return reason;
    }
  }
  return undefined;
}

function stateRefusal({ cwd }: Session, { file, removes }: Write): string | undefined {
  const [, root, name] = STATE_PATH.exec(file) ?? [];
  if (root === undefined || (!name && !removes) || !isGuarded(projectAt(realPath(root || path.sep)), cwd))
    return undefined;
  return `Only foreman writes ${name && name !== "*" ? `ai/${name}` : "the state in ai/"}. ${INSTEAD[name ?? ""] ?? LIST_VERBS}`;
}

/** A fixture that only looks like a project is not guarded, and nor is a list that only an edit can mend. */
function isGuarded(project: Project, cwd: string): boolean {
  const isReal =
    project.root === project.repository?.top ||
    fs.existsSync(lastGoodFile(project, project.list)) ||
    findProject(cwd)?.root === project.root;
  return isReal && featuresIfSound(project) !== undefined;
}
