import { type Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { staleListWarning } from "../features/stale-list";
import type { Emit, RunOptions, Summary } from "../loop/events";
import type { Session } from "../project/session";

import { explainError, failureJson } from "./failure";
import { nonEmptyText, runNotifyCommand } from "./notify";
import { EXIT, type ExitCode, print } from "./output";
import { LiveView } from "./render/live";
import { eventLines, headline } from "./render/run";
import { joinLines, type Lines } from "./render/style";
import { Call, wholeNumber } from "./verb";

type Flags = RunOptions & { notify?: string };
type Loop = (session: Session, options: RunOptions, emit: Emit) => Promise<Summary>;

const WORKTREE_FLAGS = ["parallel", "remote", "branch", "pr"];
const BOARD_FLAGS = ["implementer", "attempts", "maxTime", "maxFeatures", "maxCost", "maxTokens", "notify", "dryRun"];

export function run(program: Command): void {
  program
    .command("run [id]")
    .summary("build features one after another, each through the gate")
    .description("build features unattended, each through the gate; --json is one event a line")
    .option(
      "--implementer <names>",
      "claude, codex, gemini, opencode, copilot or your own agent; with a,b, b takes over after two refusals",
      nonEmptyText,
    )
    .option(
      "--attempts <n>",
      "attempts at a feature before it is marked failed (default: 3, and 2 for each further implementer)",
      wholeNumber,
    )
    .option("--max-time <time>", "stop after this long: 30s, 90m, 10h (default: 10h)", timeInSeconds)
    .option("--max-features <n>", "stop after this many features", wholeNumber)
    .option("--max-cost <usd>", "stop once the CLIs have reported this cost", dollars)
    .option("--max-tokens <n>", "stop once the CLIs have reported this many tokens", wholeNumber)
    .option("--parallel <n>", "this many workers, each in a worktree", wholeNumber)
    .option("--remote <name>", "share the list with other machines through this git remote", nonEmptyText)
    .option("--branch <name>", "land on this branch, not the current one", nonEmptyText)
    .addOption(new Option("--pr", "open a pull request for each feature, or one for --branch").conflicts("remote"))
    .addOption(
      new Option("--in-place", "work in this tree, which must be clean, not in a worktree").conflicts(WORKTREE_FLAGS),
    )
    .option("--notify <command>", "run this at the end, with the summary on stdin and in FOREMAN_SUMMARY", nonEmptyText)
    .option("--dry-run", "only find out whether a run could start")
    .exitOverride((error) => {
      if (error.exitCode === 0 || !program.opts().json) throw error;
      printError(error);
      // With exit code 0 it stops the parser, and is not reported a second time.
      throw new CommanderError(0, error.code, error.message);
    })
    .action(async (id: string | undefined, flags: Flags, verb: Command) => {
      const call = new Call(verb);
      const root = call.boardRoot(BOARD_FLAGS);
      const loop: Loop = async (...given) =>
        root
          ? (await import("../loop/board/run")).runBoard(root, ...given)
          : (await import("../loop/list/run")).runList(...given);
      const json = Boolean(verb.optsWithGlobals().json);
      try {
        await runAndReport(call.session, { ...flags, id }, json, loop);
      } catch (error) {
        if (!json) throw error;
        printError(error);
      }
    });
}

async function runAndReport(given: Session, { notify, ...options }: Flags, json: boolean, loop: Loop): Promise<void> {
  const live =
    !json && process.stdout.isTTY && process.env.TERM !== "dumb" ? new LiveView(process.stdout, given) : undefined;
  const show: Emit = json
    ? printJson
    : live
      ? (event) => live.show(event)
      : (event) => printLines(eventLines(event, given));
  let summary = emptySummary(options);
  const emit: Emit = (event) => {
    if (event.type === "start") summary.remaining = event.features;
    if (event.type === "ended") {
      const { type, worker, spent, ...ending } = event;
      summary.endings.push(ending);
      summary.spent = spent;
      if (["verified", "submitted"].includes(ending.outcome)) summary.remaining = Math.max(0, summary.remaining - 1);
    }
    show(event);
  };
  const session = given.with({ progress: (message) => emit({ type: "progress", message }) });
  const began = Date.now();
  try {
    const project = session.findProject();
    const stale = project && staleListWarning(project);
    if (stale) emit({ type: "warning", message: stale });
    summary = await loop(session, options, emit);
    live?.close();
    process.exitCode = exitOf(summary);
    if (json) printJson({ type: "summary", ...summary });
    else printLines(eventLines({ type: "summary", ...summary }, session), "\n");
  } catch (error) {
    const { code, message, remedy } = explainError(error);
    summary = { ...summary, error: { code, message, remedy }, durationMs: Date.now() - began };
    throw error;
  } finally {
    live?.close();
    if (notify) await runNotifyCommand(notify, session.cwd, headline(summary), { type: "summary", ...summary });
  }
}

/** The summary for `--notify` if the loop throws an error. It is updated from the events. */
function emptySummary({ dryRun = false }: RunOptions): Summary {
  const spent = { tokens: null, costUsd: null, calls: 0, callsOfUnknownCost: 0 };
  return { stopped: "fatal", dryRun, error: null, endings: [], remaining: 0, waiting: [], spent, durationMs: 0 };
}

function exitOf({ stopped }: Summary): ExitCode {
  return stopped === "complete" ? EXIT.ok : stopped === "fatal" ? EXIT.unavailable : EXIT.waiting;
}

function printLines(lines: Lines, before = ""): void {
  print("stdout", `${before}${joinLines(lines)}\n`);
}

function printJson(event: object): void {
  print("stdout", `${JSON.stringify(event)}\n`);
}

function printError(error: unknown): void {
  const failure = explainError(error);
  process.exitCode = EXIT[failure.kind];
  printJson({ type: "error", ...failureJson(failure) });
}

function timeInSeconds(text: string): number {
  const [, amount, unit] = /^(\d{1,7}(?:\.\d+)?)([smh]?)$/.exec(text) ?? [];
  const seconds = Math.round(Number(amount) * (unit === "h" ? 3600 : unit === "m" ? 60 : 1));
  if (seconds >= 1) return seconds;
  throw new InvalidArgumentError("Give a time of a second or more, such as 30s, 90m or 10h.");
}

function dollars(text: string): number {
  if (/^\d{0,9}\.?\d{1,9}$/.test(text) && Number(text) > 0) return Number(text);
  throw new InvalidArgumentError("Give US dollars above 0, such as 20 or 2.50.");
}
