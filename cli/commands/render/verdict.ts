import type { Stop, Verdict } from "../../gate/verdict";
import { describeTest, describeUnrun } from "../../gate/verdict";
import type { Session } from "../../project/session";
import { brief, someOf } from "../../system/text";
import type { CheckResult, Finding, Review, Trial } from "../../tasks/receipt";
import { afterApproval, bad, bold, command, dim, type Lines, location, nextStep, section, warn } from "./style";

export function describeCheck(check: CheckResult): string {
  const { name, durationMs, tests, affected, flaky, knownFailures } = check;
  const evidence = check.evidence?.map((file) => file.name);
  const details = [
    tests && `${tests.passed} passed`,
    tests?.failed && `${tests.failed} failed`,
    tests?.skipped && `${tests.skipped} skipped`,
    `${(durationMs / 1000).toFixed(1)} s`,
    affected && "only what is affected",
    flaky && `flaky: ${someOf(flaky, 3)}`,
    knownFailures && `known failures: ${someOf(knownFailures, 3)}`,
    evidence && `evidence: ${someOf(evidence, 3)}`,
  ];
  return `${name}: ${details.filter(Boolean).join(", ")}`;
}

export function describeReview({ reviewer, model, independent, delivery, summary }: Review): string {
  const remarks = [
    model,
    independent === false && "same vendor as the implementer",
    delivery === "files" && "large change, handed over as files",
  ].filter(Boolean);
  return `review by ${reviewer}${remarks.length > 0 ? ` (${remarks.join("; ")})` : ""}${summary && `: ${brief(summary, 200)}`}`;
}

const RED_PROOF_PREFIXES: Record<Trial["result"], string> = {
  red: "",
  green: "",
  unknown: "whether the new tests fail without the change is unknown: ",
  skipped: "red proof skipped, so no test was seen to fail without the change: ",
};

type OtherEvidence = Pick<Verdict, "replay" | "redProof" | "approval" | "explanation" | "unrunTests">;

/** The evidence other than the checks and the reviews. */
export function describeOtherEvidence({
  replay,
  redProof,
  approval,
  explanation,
  unrunTests,
}: OtherEvidence): string[] {
  return [
    unrunTests && `${describeUnrun(unrunTests)} allowUnrunTests allows it.`,
    replay?.result === "green" && `replay: ${brief(replay.detail, 160)}`,
    redProof && RED_PROOF_PREFIXES[redProof.result] + brief(redProof.detail, 160),
    explanation && `explanation accepted: ${brief(explanation, 300)}`,
    approval && `approved by ${approval.by}`,
  ].flatMap((line) => line || []);
}

/** The evidence for a pass: checks, replay, reviews and findings. */
export function evidenceLines(verdict: Verdict): Lines {
  const lines = [
    ...verdict.checks.map(describeCheck),
    ...verdict.passedOver
      .filter(({ why }) => why !== "absent")
      .map(({ reviewer, why, detail }) => dim(`${reviewer} skipped (${why}): ${brief(detail, 160)}`)),
    ...describeOtherEvidence(verdict),
    ...verdict.reviews.map(describeReview),
  ];
  const findings = verdict.findings.map(({ severity, path, message }) =>
    brief(
      `${severity === "block" ? (verdict.approval ? "approved" : "explained") : severity}: ${path}: ${message.split("\n")[0]}`,
      200,
    ),
  );
  const concerns = verdict.reviews.flatMap((review) => review.concerns).map((concern) => brief(concern, 400));
  const contradicted = verdict.reviews
    .flatMap(({ contradicts }) => contradicts)
    .map(({ feature, reason }) => brief(`${feature}: ${reason}`, 400));
  return [
    lines.slice(0, 20).map((line) => `  ${line}`),
    section("Findings", findings, 5),
    section("Concerns, which refuse nothing", concerns, 6, "--json has all"),
    section("Contradicted by this change, and so set to needs_review when it is recorded", contradicted, 5),
    byProductLines(verdict),
  ];
}

/** A refusal always says how to give up honestly, so that the agent does not look for a shortcut. */
export function stopLines(
  verdict: Pick<Verdict, "newByProducts">,
  stop: Stop,
  verb: string,
  id: string | undefined,
  session: Session,
): Lines {
  if (id !== undefined && stop.code === "needs-approval" && stop.outcome === "unverified")
    return [reasonLines(verdict, stop, id), nextStep(afterApproval(verb, id, session))];
  return [
    reasonLines(verdict, stop, id),
    id !== undefined && howToGiveUp(id, session),
    nextStep(command(session, verb, id)),
  ];
}

export function reasonLines(verdict: Pick<Verdict, "newByProducts">, stop: Stop, id: string | undefined): Lines {
  const heading = stop.outcome === "refused" ? bad("Refused") : warn("Could not verify");
  return [
    `${bold(heading)}${id === undefined ? "" : ` ${brief(id)}`} at the ${stop.step} step.`,
    stop.reasons.slice(0, 15).map((reason) => `  - ${brief(reason, 1200)}`),
    stop.reasons.length > 15 && `  … and ${stop.reasons.length - 15} more (--json has all)`,
    stop.tail ? ["", stop.tail.replace(/^/gm, "  | ")] : [],
    stop.log && `Full log: ${stop.log}`,
    stop.tests?.map((test) => ["", describeTest(test)]),
    byProductLines(verdict),
    "",
    stop.remedy,
  ];
}

export function howToGiveUp(id: string, session: Session): string {
  return `If it cannot be done honestly, say so: ${command(session, "block", id)} -r "why" (or \`fail\`, or \`release\`).`;
}

function byProductLines({ newByProducts }: Pick<Verdict, "newByProducts">): Lines {
  if (newByProducts.length === 0) return [];
  const files = someOf(newByProducts);
  return [
    "",
    `Left by running the checks or the app, and neither judged nor committed: ${files}. To commit one: --include PATH`,
  ];
}

export function verdictJson({ stop, files, ...evidence }: Verdict): object {
  return { outcome: stop?.outcome ?? "passed", ...stop, ...evidence, files: Object.keys(files) };
}

export function findingLine({ kind, path, line, message }: Finding): string {
  return `${location(brief(path, 200), line)}: ${brief(message, 400)} [${kind}]`;
}
