import type { Command } from "commander";
import { boardBehindList } from "../board/choose";
import type { Message } from "../board/files/events";
import type { Next } from "../board/next";
import type { ClaimedTask, NextOptions, NextResult } from "../features/next";
import { ownNameOf } from "../project/layouts/ocws";
import type { Session } from "../project/session";
import { brief, count, shellWord, someOf } from "../system/text";
import { changesBehaviour, type Kind, kindOf } from "../tasks/kinds";
import { completionOf } from "../tasks/stats";
import { EXIT } from "./output";
import { checkLines, howToAddWork, howToUnblock, problemLines, refusalLines, waitingLines } from "./render/backlog";
import { bold, command, type Lines, nextStep, numbered, section, warningLines } from "./render/style";
import { howToGiveUp } from "./render/verdict";
import { Call } from "./verb";

type Options = NextOptions & { quiet?: boolean; stream?: string };

type BoardNext = Next & { corrections: string[] };

const BOARD_FLAGS = ["dryRun", "quiet"];

const TIER_MEANINGS = { light: "checks only", standard: "checks and a review", critical: "checks and two reviews" };

const KEEP_TESTS = "Keep behaviour as it is, and leave the existing tests unchanged.";
const KIND_ADVICE: Partial<Record<Kind, string>> = {
  fix: "This is a fix: add a test that fails without it.",
  refactor: `This is a refactor. ${KEEP_TESTS}`,
  perf: `This is about performance. ${KEEP_TESTS}`,
  build: `This is a build change. ${KEEP_TESTS}`,
  chore: `This is a chore. ${KEEP_TESTS}`,
  test: "This is about tests: leave the product as it is.",
  docs: "This is documentation: edit only documents and comments.",
};

export function next(program: Command): void {
  program
    .command("next [id]")
    .description("resume your claim, or claim the best feature to work on")
    .option("--stream <name>", "only a feature of this workstream")
    .option("--branch", "work on a branch for this feature, for you to merge")
    .option("--no-branch", "work on this branch, even if the `branch` setting is on")
    .option("--worktree", "work in a git worktree of its own; `done` there lands it on this branch")
    .option("--remote <name>", "share the list with other machines through this remote; `done` pushes")
    .option("-d, --dry-run", "show the feature without claiming it")
    .option("-c, --check", "run the checks on the tree first")
    .option("-q, --quiet", "one line")
    .action(async (id: string | undefined, options: Options, verb: Command) => {
      const call = new Call(verb);
      const takesAnyJob = id === undefined && Object.keys(options).every((flag) => BOARD_FLAGS.includes(flag));
      const root = call.boardRoot(BOARD_FLAGS) ?? (takesAnyJob ? await boardIfNoFeature(call.session) : undefined);
      return root ? onBoard(call, root, id, options) : onList(call, id, options);
    });
}

/** A list that has no feature to hand out does not hide a robot's job on the board. */
async function boardIfNoFeature(session: Session): Promise<string | undefined> {
  const root = boardBehindList(session);
  return root && !(await (await import("../features/look")).status(session)).nextFeature ? root : undefined;
}

function onList(call: Call, id: string | undefined, { quiet, stream, ...options }: Options): Promise<void> {
  return call.perform(
    async (session) =>
      stream === undefined
        ? (await import("../features/routed")).next(session, { ...options, id })
        : (await import("../workstreams/features")).nextOfStream(session, stream, { ...options, id }),
    {
      text: (result, session) =>
        quiet && result.kind === "claimed"
          ? [brief(`${result.feature.id}: ${result.feature.description}`, 300)]
          : text(result, session),
      json,
      exit: ({ kind }) => (kind === "waiting" ? EXIT.waiting : EXIT.ok),
    },
  );
}

async function onBoard(
  call: Call,
  root: string,
  id: string | undefined,
  { dryRun = false, quiet }: Options,
): Promise<void> {
  const operation = async (session: Session): Promise<BoardNext> => {
    const result = (await import("../board/next")).nextTask(root, session, id, dryRun);
    return { ...result, corrections: "feature" in result ? await session.corrections(root) : [] };
  };
  const { dependencyLines } = await import("../board/dependencies");
  return call.perform(operation, {
    text: (result, session) => [
      section("Messages", withoutRepeats(result.events).map(messageLine), result.events.length),
      result.events.length > 0 && "",
      quiet && "feature" in result
        ? brief(`${result.feature.id}: ${result.feature.description}`, 300)
        : boardText(result, session, dryRun, "feature" in result ? dependencyLines(result.dependencies) : []),
    ],
    exit: (result) => ("waiting" in result && !result.hasJob ? EXIT.waiting : EXIT.ok),
  });
}

function json(result: NextResult): object {
  const { stats, problems, root: cwd } = result;
  const common = { stats, completion: completionOf(stats), cwd, problems: problems.slice(0, 20) };
  if (result.kind === "complete")
    return {
      complete: true,
      message: allFinished(result),
      ...common,
      warnings: result.warning ? [result.warning] : [],
    };
  if (result.kind === "waiting")
    return { complete: false, waiting: result.waiting.slice(0, 50), waitingTotal: result.waiting.length, ...common };
  const { feature, tier, resumed, goal, checks, lastRefusal } = result;
  return {
    feature: { ...feature, notes: feature.notes || null, tier },
    ...common,
    tddGuidance: feature.tddGuidance ?? null,
    tdd: result.tdd,
    tests: result.tests ?? null,
    resumed,
    branch: result.branch?.name ?? null,
    goal,
    checks,
    lastRefusal: lastRefusal ?? null,
    corrections: result.corrections,
    warnings: warningsOf(result),
  };
}

function text(result: NextResult, session: Session): Lines {
  if (result.kind === "claimed")
    return [
      claimedTaskLines(result, session, problemLines(result.problems)),
      !session.cwd.startsWith(result.root) && `Work in the worktree: cd ${shellWord(result.root)}`,
    ];
  if (result.kind === "complete")
    return [
      allFinished(result),
      warningLines(result.warning ? [result.warning] : []),
      nextStep(result.stats.claimed > 0 ? command(session, "done --claimed") : howToAddWork(result.stats)),
    ];
  return [
    "Work remains, but none can be handed out.",
    waitingLines(result.waiting),
    problemLines(result.problems),
    nextStep(howToUnblock(result.waiting, session)),
  ];
}

function allFinished({ stats, warning }: Extract<NextResult, { kind: "complete" }>): string {
  if (stats.total === 0) return "The list has no features yet.";
  const summary = warning ? "No feature is left to hand out" : "All features are finished";
  return `${summary}: ${stats.verified} verified${stats.claimed > 0 ? `, ${stats.claimed} unverified` : ""}.`;
}

function claimedTaskLines(task: ClaimedTask, session: Session, problems: Lines): Lines {
  const { feature, goal, tier, checks } = task;
  const showAll = command(session, "show", feature.id);
  const notes = feature.notes.split("\n").filter((line) => line.trim());
  return [
    goal !== "" && `Goal: ${brief(goal, 200)}`,
    `${task.dryRun ? "Up next is" : task.resumed ? "Resumed" : "Started"} ${bold(brief(feature.id))} (${tier} tier: ${TIER_MEANINGS[tier]}${feature.status === "needs_review" ? ", needs review" : ""}): ${brief(feature.description, 500)}`,
    task.branch && `Branch: ${task.branch.name}, to be merged into ${task.branch.trunk}`,
    section("Criteria", numbered(feature.acceptance, 400), 30, showAll),
    section(
      notes.length > 3 ? `Latest notes (all: ${showAll})` : "Notes",
      notes.slice(-3).map((line) => brief(line, 200)),
    ),
    correctionLines(task.corrections),
    refusalLines(task.lastRefusal, 200),
    Object.keys(checks).length > 0
      ? checkLines(checks)
      : ["", "No check command is known yet. The first tests that you add are found and run."],
    testAdvice(task),
    problems,
    "",
    warningLines(warningsOf(task)),
    howToGiveUp(feature.id, session),
    nextStep(
      task.dryRun
        ? command(session, task.branch ? "next --branch" : "next", feature.id)
        : `build it, then ${command(session, "done", feature.id)}`,
    ),
  ];
}

function correctionLines(corrections: readonly string[]): Lines {
  const items = corrections.map((correction) => `- ${correction}`);
  return section("Corrections that apply to all work here", items, items.length);
}

function testAdvice({ feature, tdd, tests }: ClaimedTask): Lines {
  const kind = kindOf(feature);
  const needs = [
    kind && KIND_ADVICE[kind],
    tdd === "strict" && changesBehaviour(kind)
      ? "Write the tests first: they must fail without your change."
      : feature.testRequirements?.unit?.required && "This feature must add tests.",
    tests &&
      kind !== "docs" &&
      `Tests go in ${brief(tests.pattern)}${tests.example ? `, like ${brief(tests.example)}` : ""}.`,
    (feature.testRequirements?.e2e?.required || Boolean(feature.e2eTags?.length)) &&
      "This feature passes only with the e2e command run; screenshots go in $FOREMAN_EVIDENCE.",
  ];
  return ["", needs.filter(Boolean).join(" ")];
}

function warningsOf({ resumed, gaveUp, sharedWith, tierWarnings, changes, branch }: ClaimedTask): string[] {
  const { modified, untracked, carriedOver } = changes;
  return [
    gaveUp && `Your claim on ${brief(gaveUp)} is released.`,
    !resumed &&
      modified.length > 0 &&
      `The tree already has uncommitted changes: ${someOf(modified, 3)}. \`done\` will ask whether they are part of this feature.`,
    !resumed &&
      untracked.length > 0 &&
      `The tree already has ${count(untracked.length, "untracked file")}: ${someOf(untracked, 3)}. Give \`done\` --exclude PATH for those that are not part of this feature, and --include PATH for the rest.`,
    branch?.takesListEdits &&
      "Uncommitted edits of the list go with this branch. Once committed, they reach other features when it is merged.",
    ...tierWarnings,
    carriedOver && "An earlier claim left work in this tree. `done` asks about what another feature left uncommitted.",
    sharedWith.length > 0 &&
      `This tree also holds a claim on ${someOf(sharedWith, 3)}; \`done\` needs a tree with only one claim.`,
  ].filter((line): line is string => Boolean(line));
}

/** The planner's message about a new attempt repeats the auditor's reason. */
function withoutRepeats(events: readonly Message[]): Message[] {
  const reassigned = events.flatMap(({ type, task }) => (type === "task.reassigned" && task) || []);
  return events.filter(({ type, task }) => type !== "task.returned" || !reassigned.includes(task ?? ""));
}

function messageLine({ type, task, from, detail }: Message): string {
  return brief([type, task, from && `from ${from}`].filter(Boolean).join(" ") + (detail ? `: ${detail}` : ""), 400);
}

function boardText(result: BoardNext, session: Session, dryRun: boolean, given: string[]): Lines {
  if (!("feature" in result)) {
    if (result.complete) return ["No task is open.", nextStep(result.next)];
    const [job, ...later] = result.jobs;
    if (!job) return ["Work remains, but nothing waits for you.", nextStep(command(session, "status"))];
    const others = later.map(({ id, detail }) => brief(`${id} ${detail}`, 300));
    return [
      `${session.agent ? "Your next job" : "For you, the owner"}: ${bold(brief(job.id, 200))} ${brief(job.detail, 600)}`,
      section("After that", others, 5, command(session, "status")),
      nextStep(job.command),
    ];
  }
  const { id, description, acceptance, attempt, assignee, source, output } = result.feature;
  const wasTold = result.events.some(({ type, task }) => type === "task.reassigned" && task === id);
  const notes = result.notes.map((note) => (wasTold ? note.replace(/(as attempt \S+), after: .*/s, "$1") : note));
  // Only a dry run shows the owner a task, and the commands are then its executor's.
  const executor = session.agent || !assignee ? session : session.with({ agent: ownNameOf(session.cwd, assignee) });
  return [
    `${dryRun ? "Up next is" : result.resumed ? "Resumed" : "Started"} ${bold(brief(id, 200))} (attempt ${attempt}): ${brief(description, 500)}`,
    `Read ${source}, and put what you make in ${output}`,
    section("Criteria", numbered(acceptance, 400), 15, command(session, "show", id)),
    section("Output of the tasks that it depends on", given, given.length),
    correctionLines(result.corrections),
    section(
      "Latest notes",
      notes.map((line) => brief(line, 300)),
    ),
    "",
    warningLines(result.warnings),
    `If it cannot be done: ${command(executor, "fail", id)} -r "<why>"`,
    nextStep(dryRun ? command(executor, "next", id) : `do it, then ${command(session, "submit", id)} -n "<summary>"`),
  ];
}
