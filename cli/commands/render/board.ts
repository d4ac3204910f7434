import type { Audited } from "../../board/audit";
import { ownNameOf } from "../../project/layouts/ocws";
import type { Session } from "../../project/session";
import { shellWord } from "../../system/text";
import { exitFor } from "../output";
import type { View } from "../verb";
import { command, type Lines, nextStep } from "./style";
import { evidenceLines, reasonLines, verdictJson } from "./verdict";

/** How the audit of a task is shown. `again` is the verb to repeat after "could not verify". */
export function auditView<T extends Audited>(
  again: string,
  passed: (result: T, session: Session) => [headline: string, next: string],
): View<T> {
  return {
    exit: ({ verdict }) => exitFor(verdict.stop?.outcome),
    json: ({ verdict, ...rest }) => ({ ...rest, ...verdictJson(verdict) }),
    text: (result, session) => {
      const { feature, verdict, report, receipt } = result;
      const files: Lines = [report && `Report: ${report}`, receipt && `Receipt: ${receipt}`];
      if (verdict.stop)
        return [reasonLines(verdict, verdict.stop, feature.id), files, nextStep(nextAfterStop(result, again, session))];
      const [headline, next] = passed(result, session);
      return [headline, evidenceLines(verdict), `Deliverables: ${feature.output}`, files, nextStep(next)];
    },
  };
}

function nextAfterStop(
  { feature: { id, assignee }, verdict, awaitsApproval }: Audited,
  again: string,
  session: Session,
): string {
  if (verdict.stop?.outcome === "unverified") return command(session, again, id);
  if (verdict.findings.some(({ kind }) => kind === "terms-changed"))
    return `restore the terms, since a new attempt would accept the changed ones; then ${command(session, again, id)}`;
  if (awaitsApproval) return forRole("supervisor", "approve", id);
  return `the planner starts a new attempt: foreman assign ${shellWord(id)} ${assignee ? shellWord(ownNameOf(session.cwd, assignee)) : "--auto"}`;
}

export function forRole(role: string, verb: string, id: string): string {
  return `the ${role} runs foreman ${verb} ${shellWord(id)}`;
}
