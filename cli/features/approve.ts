import type { Verdict } from "../gate/verdict";
import type { Session } from "../project/session";
import { hostMarkers } from "../providers/agent";
import { Failure } from "../system/errors";
import { tryGit } from "../system/git";
import { oneLine, shellWord } from "../system/text";
import type { Feature } from "../tasks/feature";
import { record } from "../tasks/log";
import { updateTaskHistory } from "../tasks/task-history";
import { type GateOptions, judge } from "./check";
import { admit } from "./gate-input/admit";
import { openWorkspace } from "./workspace";

export interface ApproveOptions extends GateOptions {
  id: string;
  atTerminal: boolean;
}

/** A person accepts the work's findings, and stands as a critical feature's second reviewer, for this tree only. */
export async function approve(
  session: Session,
  options: ApproveOptions,
): Promise<{ feature: Feature; verdict: Verdict }> {
  const opened = await openWorkspace(session);
  const approver = requirePerson(opened.project.root, options);
  // The person is seldom the claim's holder, so they look at the work as the holder would.
  const holder = opened.claims.inThisTree().find(({ feature }) => feature === options.id);
  const asHolder = session.with({ agent: holder ? (holder.agent ?? undefined) : session.agent });
  const workspace = await openWorkspace(asHolder);
  const feature = admit(workspace, options.id);
  const { project } = workspace;

  const { verdict } = await judge(workspace, asHolder, feature, { ...options, approver });
  const { approval } = verdict;
  if (approval && !verdict.stop) {
    updateTaskHistory(project, feature.id, () => ({ approval, awaitsApproval: undefined }));
    record(project, "VERIFY", {
      feature: feature.id,
      action: "approve",
      summary: `${approver} approved ${feature.id}`,
    });
  }
  return { feature, verdict };
}

/** The name of the person at the terminal. */
export function requirePerson(root: string, { id, atTerminal }: ApproveOptions): string {
  const marker = [...hostMarkers(), "FOREMAN_ROLE", "FOREMAN_SESSION_KEY"].find((name) => process.env[name]);
  if (atTerminal && !marker) return oneLine(tryGit(root, ["config", "user.name"]) ?? "") || "a person";
  throw new Failure(
    "refused",
    `Only a person at a terminal can approve, and this is ${marker ? `an agent's shell (${marker} is set)` : "not one"}.`,
    `Ask them to read the change, and to type in their own terminal: foreman approve ${shellWord(id)}`,
  );
}
