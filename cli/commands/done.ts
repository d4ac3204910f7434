import { type Command, Option } from "commander";
import type { Closed } from "../board/done";
import type { AdhocOptions } from "../features/adhoc/adhoc";
import type { ToMerge } from "../features/branches/trunk";
import type { DoneOptions } from "../features/done";
import type { UnverifiedResult } from "../features/done-unverified";
import type { WithProposal } from "../features/pulls/done";
import type { Finished } from "../features/routed";
import type { Session } from "../project/session";
import { STATE_IGNORED } from "../project/state";
import { brief, count, shellWord, someOf } from "../system/text";
import { type AdhocFlags, adhocOptions, adhocView, withAdhocCriteria } from "./adhoc";
import { withGateOptions } from "./check";
import { EXIT, type ExitCode, exitFor } from "./output";
import { auditView } from "./render/board";
import { proposedLines } from "./render/pull-request";
import { command, good, type Lines, nextStep, section, warn, warningLines } from "./render/style";
import { evidenceLines, reasonLines, stopLines, verdictJson } from "./render/verdict";
import { Call } from "./verb";

export function done(program: Command): void {
  const verb = withGateOptions(program.command("done [id]"))
    .description("run the gate; on a pass, write the receipt and commit")
    .option("-m, --message <text>", "the commit message, in place of feat(<module>): <description>")
    .option("--no-commit", "record the pass, but leave committing to you")
    .option("-n, --notes <text>", "add a note to the feature first")
    .option("--claimed", "run the gate on every unverified feature (passing, with no receipt), on the current code")
    .addOption(
      new Option("--pr", "then push this branch, and open or update its pull request").conflicts(["commit", "claimed"]),
    )
    .addOption(
      new Option(
        "--adhoc <subject>",
        "judge and commit the working tree's change, with no feature and no ai/",
      ).conflicts(["message", "commit", "notes", "claimed"]),
    );
  withAdhocCriteria(verb).action(
    (
      id: string | undefined,
      { claimed, pr = false, ...flags }: DoneOptions & AdhocFlags & { claimed?: boolean; pr?: boolean },
    ) => {
      const options = { ...flags, id };
      const call = new Call(verb);
      const adhoc = adhocOptions(id, flags);
      if (adhoc) return onAdhoc(call, { ...adhoc, message: adhoc.message ?? "" }, pr);
      const root = call.boardRoot(["explain"]);
      if (root) return onBoard(call, root, options);
      return claimed ? onUnverified(call, options) : onList(call, options, pr);
    },
  );
}

function onAdhoc(call: Call, options: AdhocOptions & { message: string }, pr: boolean): Promise<void> {
  return call.perform(
    async (session) =>
      pr
        ? (await import("../features/pulls/done")).doneAdhocAndPropose(session, options)
        : (await import("../features/adhoc/adhoc")).doneAdhoc(session, options),
    adhocView(options),
  );
}

function onList(call: Call, options: DoneOptions, pr: boolean): Promise<void> {
  const operation = async (session: Session): Promise<WithProposal<Finished>> =>
    pr
      ? (await import("../features/pulls/done")).doneAndPropose(session, options)
      : (await import("../features/attach")).doneOrAttach(session, options);
  return call.perform(operation, {
    text,
    json: (result) => ({ ...json(result), ...result.proposed }),
    exit,
  });
}

function exit(result: WithProposal<Finished>): ExitCode {
  if (result.kind === "stopped") return exitFor(result.verdict.stop.outcome);
  if (result.kind === "sent-back") return EXIT.refused;
  return result.proposed?.pullRequest === null ? EXIT.unavailable : EXIT.ok;
}

/** `done --claimed` */
function onUnverified(call: Call, options: DoneOptions): Promise<void> {
  return call.perform(
    async (session) => (await import("../features/done-unverified")).doneUnverified(session, options),
    {
      text: unverifiedLines,
      exit: ({ fell, left }) => exitFor(fell.length > 0 ? "refused" : left.length > 0 ? "unverified" : "passed"),
    },
  );
}

function onBoard(call: Call, root: string, options: DoneOptions): Promise<void> {
  return call.perform(
    async (session) => (await import("../board/done")).done(session, root, options),
    auditView<Closed>("done", ({ feature: { id }, verified }, session) => [
      verified
        ? `${good(`Verified ${brief(id)}`)}, and archived.`
        : `Archived ${brief(id)}, as ${warn("unverified")}: its report was written by hand, and has no receipt.`,
      command(session, "status"),
    ]),
  );
}

function unverifiedLines(result: UnverifiedResult, session: Session): Lines {
  const { verified, fell, left, checks, commit, warnings } = result;
  const describe = ({ id, reason }: UnverifiedResult["fell"][number]): string => brief(`${id}: ${reason}`, 700);
  const totals = `${verified.length} verified, ${fell.length} refused, ${left.length} could not be verified${commit ? `; committed as ${commit.slice(0, 7)}` : ""}.`;
  if (checks) {
    const remedy =
      "That check is for the whole project, so it does not show which features are done. None can pass until it does.";
    return [
      totals,
      reasonLines({ newByProducts: [] }, { ...checks, remedy: fell.length > 0 ? remedy : checks.remedy }, undefined),
      warningLines(warnings),
      nextStep(
        `make it pass, and commit that with foreman done --adhoc "fix: …"; then ${command(session, "done --claimed")}`,
      ),
    ];
  }
  return [
    totals,
    verified.length > 0 && `Verified: ${someOf(verified, 20)}`,
    section(
      "Refused, and now needs_review (`foreman show <id>` has every reason)",
      fell.map(describe),
      20,
      "--json has all",
    ),
    section("Still unverified", left.map(describe), 4, "--json has all"),
    warningLines(warnings),
    nextStep(command(session, left.length > 0 ? "done --claimed" : "next")),
  ];
}

function json(result: Finished): object {
  const feature = { id: result.feature.id, status: result.feature.status };
  if (result.kind === "already") return { feature, outcome: "passed", alreadyVerified: true, commit: null };
  if (result.kind === "sent-back") return { feature, ...result.stop, commit: null };
  const recorded =
    result.kind === "passed"
      ? { commit: result.commit, receipt: result.receiptFile, landedOn: result.landedOn, toMerge: result.toMerge }
      : { commit: null };
  return { feature, ...verdictJson(result.verdict), ...recorded };
}

function text(result: WithProposal<Finished>, session: Session): Lines {
  const { id } = result.feature;
  if (result.kind === "stopped") return stopLines(result.verdict, result.verdict.stop, "done", id, session);
  const proposed = result.proposed && proposedLines(result.proposed, command(session, "next"));
  if (result.kind === "already")
    return [`${brief(id)} is already verified.`, proposed ?? nextStep(command(session, "next"))];
  if (result.kind === "sent-back") return stopLines({ newByProducts: [] }, result.stop, "done", id, session);
  const unjudged = result.receipt.criteria.filter(({ judgedBy }) => judgedBy === "unjudged").length;
  return [
    `${good(`Verified ${brief(id)}`)}, ${result.commit ? `and committed as ${result.commit.slice(0, 7)}${result.landedOn ? `, on ${result.landedOn}` : ""}` : "and not committed"}.`,
    evidenceLines(result.verdict),
    unjudged > 0 && `  light tier: ${count(unjudged, "prose criterion", "prose criteria")} left unjudged`,
    `Receipt: ${result.receiptFile}`,
    result.withoutState === true && STATE_IGNORED,
    proposed ??
      nextStep(
        result.commit || result.outsideGit
          ? mergeAdvice(result.toMerge) + command(session, "next")
          : `commit the work${result.withoutState ? "" : " together with ai/"}, then ${command(session, "next")}`,
      ),
  ];
}

function mergeAdvice(toMerge: ToMerge | undefined): string {
  if (!toMerge) return "";
  const { branch, into, remote } = toMerge;
  return remote
    ? `git push -u ${shellWord(remote)} ${branch}, open a pull request into ${into} (foreman done --pr does both), then `
    : `merge ${branch} into ${into}, or go on with `;
}
