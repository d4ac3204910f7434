import type { Command } from "commander";
import type { Audited } from "../../board/audit";
import type { Closed } from "../../board/done";
import type { Session } from "../../project/session";
import { brief, shellWord } from "../../system/text";
import { exitFor } from "../exit";
import { command, good, type Lines, nextStep, warn } from "../render/style";
import { evidenceLines, reasonLines, verdictJson } from "../render/verdict";
import { perform, type View } from "../verb";
import { performVerify } from "../verify";

export function check(verb: Command, root: string): Promise<void> {
  return perform(
    verb,
    async (session) => (await import("../../board/audit")).audit(session, root, optionsOf(verb)),
    view("check", ({ feature: { id }, awaitsApproval }) => [
      good(`${brief(id)} passes the audit.`),
      awaitsApproval ? forRole("supervisor", "approve", id) : forRole("planner", "done", id),
    ]),
  );
}

export function done(verb: Command, root: string): Promise<void> {
  return perform(
    verb,
    async (session) => (await import("../../board/done")).done(session, root, optionsOf(verb)),
    view<Closed>("done", ({ feature: { id }, verified }, session) => [
      verified
        ? `${good(`Verified ${brief(id)}`)}, and archived.`
        : `Archived ${brief(id)}, as ${warn("claimed")}: its report was written by hand, and has no receipt.`,
      command(session, "status"),
    ]),
  );
}

export function approve(verb: Command, root: string): Promise<void> {
  const options = { id: verb.args[0] ?? "", atTerminal: process.stdin.isTTY === true };
  return perform(
    verb,
    async (session) => (await import("../../board/audit")).approve(session, root, options),
    view("approve", ({ feature: { id } }) => [
      `${good(`Approved ${brief(id)}`)}. Any further edit of its deliverables voids this.`,
      forRole("planner", "done", id),
    ]),
  );
}

export function verify(verb: Command, root: string): Promise<void> {
  return performVerify(verb, async (session, options) =>
    (await import("../../board/verify")).verify(session, root, options),
  );
}

function optionsOf(verb: Command): { id?: string; explain?: string } {
  return { ...verb.opts(), id: verb.args[0] };
}

function view<T extends Audited>(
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
        return [reasonLines(verdict, verdict.stop, feature.id), files, nextStep(wayOn(result, again, session))];
      const [headline, next] = passed(result, session);
      return [headline, evidenceLines(verdict), files, nextStep(next)];
    },
  };
}

function wayOn(
  { feature: { id, assignee }, verdict, awaitsApproval }: Audited,
  again: string,
  session: Session,
): string {
  if (verdict.stop?.outcome === "unverified") return command(session, again, id);
  if (verdict.findings.some(({ kind }) => kind === "terms-changed"))
    return `restore the terms, since a new attempt would take them as they are; then ${command(session, again, id)}`;
  if (awaitsApproval) return forRole("supervisor", "approve", id);
  return `the planner starts a new attempt: foreman assign ${shellWord(id)} ${assignee ? shellWord(assignee) : "--auto"}`;
}

function forRole(role: string, verb: string, id: string): string {
  return `the ${role} runs foreman ${verb} ${shellWord(id)}`;
}
