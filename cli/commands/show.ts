import type { Command } from "commander";
import type { ShowResult } from "../features/look";
import type { Session } from "../project/session";
import { brief, someOf } from "../system/text";
import type { EarlierRun } from "../tasks/earlier-runs";
import { detailedStatusOf, isOpen } from "../tasks/feature";
import type { Receipt } from "../tasks/receipt";
import { mergeOrReopen, refusalLines } from "./render/backlog";
import { concernLines, concernsOf } from "./render/concerns";
import { bold, command, type Lines, location, nextStep, numbered, section } from "./render/style";
import { shownTime } from "./render/time";
import { describeCheck, describeOtherEvidence, describeReview } from "./render/verdict";
import { Call } from "./verb";

export function show(program: Command): void {
  program
    .command("show <id>")
    .description("one feature, with its notes and its receipt")
    .action((id: string, _options: object, verb: Command) => {
      const call = new Call(verb);
      const root = call.boardRoot();
      return root ? onBoard(call, root, id) : onList(call, id);
    });
}

function onList(call: Call, id: string): Promise<void> {
  return call.perform(async (session) => (await import("../features/look")).show(session, id), { text });
}

async function onBoard(call: Call, root: string, id: string): Promise<void> {
  const { STATE_LABELS } = await import("../board/view");
  const { dependencyLines: outputLines } = await import("../board/dependencies");
  return call.perform(async (session) => (await import("../board/show")).show(session, root, id), {
    text: ({ feature: task, dependants, dependencies, pending, report, reviews, conclusion, next }) => [
      `${bold(brief(task.id, 200))}: ${brief(task.description, 2000)}`,
      [
        task.standing === task.state ? task.state : `${task.state} (${STATE_LABELS[task.standing]})`,
        `${task.tier} tier`,
        `P${task.priority}`,
        task.assignee ? brief(task.assignee) : [],
        task.attempt ? `attempt ${brief(task.attempt)}` : [],
      ]
        .flat()
        .join(", "),
      pending && `It ${brief(pending.detail, 300)}.`,
      `Folder: ${task.folder}`,
      dependencyLines(task.dependsOn, dependants),
      section("Criteria", numbered(task.acceptance, 2000), 100, "--json"),
      section("Output of the tasks that it depends on", outputLines(dependencies), Number.POSITIVE_INFINITY),
      section(
        "Where it stands",
        conclusion.map((line) => brief(line, 600)),
      ),
      report &&
        section(`Latest report (${report.name})`, [
          `${report.result}${report.auditor ? `, by ${brief(report.auditor)}` : ""}${report.isCurrent ? "" : ", of an earlier attempt"}`,
          ...report.remarks.map((remark) => brief(remark, 600)),
        ]),
      concernLines(concernsOf(task.id, reviews, task.module)),
      nextStep(next),
    ],
  });
}

function text(
  { feature, dependants, claim, lastRefusal, receipt, receiptFile, history }: ShowResult,
  session: Session,
): Lines {
  const status = detailedStatusOf(feature);
  const notes = feature.notes.split("\n").filter((line) => line.trim());
  const criteria = numbered(feature.acceptance, 2000).map((line, at) => line + proofOf(receipt, at + 1));
  const verb = status === "claimed" ? "done" : isOpen(feature) ? "next" : status === "verified" ? "verify" : "reopen";
  return [
    `${bold(brief(feature.id))}: ${brief(feature.description, 2000)}`,
    `${status === "claimed" ? "unverified (marked passing, with no receipt)" : status}, ${feature.tier} tier, priority ${feature.priority}`,
    feature.awaitingMerge && `It passes on ${feature.awaitingMerge}, and is awaiting merge.`,
    claim && `Held by ${claim.agent ?? claim.folder} since ${shownTime(claim.since)}`,
    dependencyLines(feature.dependsOn, dependants),
    section("Criteria", criteria, 100, "--json"),
    section(
      notes.length > 30 ? "Latest notes (--json has all)" : "Notes",
      notes.slice(-30).map((line) => brief(line, 1000)),
      30,
    ),
    refusalLines(lastRefusal, 600),
    receipt &&
      section(
        `Receipt (${receiptFile})`,
        [
          `verified at ${shownTime(receipt.verifiedAt)}`,
          ...receipt.checks.map(describeCheck),
          ...describeOtherEvidence(receipt),
          ...receipt.reviews.map(describeReview),
          ...receipt.findings.map(({ severity, path, message }) => brief(`${severity}: ${path}: ${message}`, 200)),
        ],
        30,
      ),
    receipt && concernLines(concernsOf(feature.id, receipt.reviews)),
    section("Earlier runs, by agent-foreman", history.map(describeRun)),
    nextStep(
      feature.awaitingMerge
        ? mergeOrReopen(feature.id, feature.awaitingMerge, session)
        : command(session, verb, feature.id),
    ),
  ];
}

function dependencyLines(dependsOn: readonly string[], dependants: readonly string[]): Lines {
  return [
    dependsOn.length > 0 && `Depends on: ${someOf(dependsOn, 20)}`,
    dependants.length > 0 && `Needed by: ${someOf(dependants, 20)}`,
  ];
}

function describeRun({ timestamp, verdict, verifiedBy, automatedChecks, overallReasoning }: EarlierRun): string {
  const red = automatedChecks.filter(({ success }) => !success).map(({ type }) => type);
  const remark = red.length > 0 ? ` (${red.join(", ")} was red)` : "";
  return brief(
    `${shownTime(timestamp).slice(0, 10)} ${verdict} by ${verifiedBy}${remark}${overallReasoning && `: ${overallReasoning}`}`,
    200,
  );
}

function proofOf(receipt: Receipt | null, index: number): string {
  const judgedBy = receipt?.criteria[index - 1]?.judgedBy;
  if (judgedBy !== "reviewer") return judgedBy ? ` [${judgedBy === "command" ? "ran green" : "unjudged"}]` : "";
  const evidence = receipt?.reviews[0]?.criteria.find((criterion) => criterion.index === index)?.evidence ?? [];
  const places = evidence.map(({ path, line }) => location(path, line));
  return ` [${someOf(places, 3)}]`;
}
