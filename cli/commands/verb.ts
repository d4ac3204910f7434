import fs from "node:fs";
import path from "node:path";
import { type Command, InvalidArgumentError } from "commander";
import { boardFor } from "../board/choose";
import { staleListWarning } from "../features/stale-list";
import { findOcwsRoot } from "../project/layouts/ocws";
import { Session } from "../project/session";
import { Failure, unlessMissing } from "../system/errors";
import { oneLine, plain } from "../system/text";
import { EXIT, type ExitCode, print } from "./output";
import { dim, joinLines, type Lines } from "./render/style";
import { showTimesFor } from "./render/time";

/** How an operation's result is shown. Text and JSON render the same value. */
export interface View<T> {
  text: (result: T, session: Session) => Lines;
  json?: (result: T) => unknown;
  exit?: (result: T) => ExitCode;
}

type Operation<T> = (session: Session) => Promise<T> | T;

interface GlobalOptions {
  json?: boolean;
  C?: string;
  as?: string;
}

/** One call of a verb, with its session. */
export class Call {
  readonly session: Session;

  constructor(private readonly verb: Command) {
    this.session = openSession(verb.optsWithGlobals());
  }

  /**
   * The root of the OCWS board that this call is meant for, or `undefined` if it is meant for a feature list.
   *
   * @param flagsAllowedOnBoard The verb's flags that also work on a board, by their names in the options object
   * (`dryRun` for `--dry-run`). If the call is meant for a board and has any other flag of the verb, this throws.
   */
  boardRoot(flagsAllowedOnBoard: readonly string[] = []): string | undefined {
    const { verb } = this;
    const { project, feature } = verb.opts();
    const given = verb.options.filter((option) => verb.getOptionValueSource(option.attributeName()) === "cli");
    const wrong = given.find((option) => !flagsAllowedOnBoard.includes(option.attributeName()));
    const hints = {
      isNew: feature === undefined && ["add", "note"].includes(verb.name()),
      suitsList: wrong !== undefined || verb.name() === "add",
    };
    // Only a board has --project.
    const root = project ? findOcwsRoot(this.session.cwd) : boardFor(this.session, feature ?? verb.args[0], hints);
    if (!root) return undefined;
    if (wrong) throw new Failure("invalid", `${wrong.long} does not apply to an OCWS board.`, "Leave it out.");
    return root;
  }

  /**
   * The same, for a verb that once worked only on lists. Where there is a list too, the verb stays with it, unless it
   * names a task that the list does not have.
   */
  async boardRootUnlessListed(flagsAllowedOnBoard: readonly string[]): Promise<string | undefined> {
    const { session } = this;
    const [id] = this.verb.args;
    const root = boardFor(session, id);
    const list = root && session.findProject();
    if (list && (id === undefined || !(await import("../board/listed")).isOnlyOnBoard(root, list, id)))
      return undefined;
    return this.boardRoot(flagsAllowedOnBoard);
  }

  /** Runs one operation, prints what it returns and sets the exit code. */
  async perform<T>(operation: Operation<T>, view: View<T>): Promise<void> {
    const { verb, session } = this;
    const project = session.findProject();
    const stale = project && !["import", "doctor"].includes(verb.name()) && staleListWarning(project);
    if (stale) session.progress(`Warning: ${stale}`);
    showTimesFor(session.cwd);
    const result = await operation(session);
    process.exitCode = view.exit?.(result) ?? EXIT.ok;
    const output = verb.optsWithGlobals<GlobalOptions>().json
      ? JSON.stringify(view.json ? view.json(result) : result, null, 2)
      : joinLines(view.text(printable(result), session));
    if (output) print("stdout", `${output}\n`);
  }
}

/** The short form, for a verb that does not need to choose between a list and a board. */
export function perform<T>(verb: Command, operation: Operation<T>, view: View<T>): Promise<void> {
  return new Call(verb).perform(operation, view);
}

/** The variables that say who runs the command are read here. Other code takes them from the session. */
export function openSession(options: GlobalOptions): Session {
  const given = path.resolve(options.C ?? ".");
  const cwd = unlessMissing(() => fs.realpathSync.native(given));
  if (!cwd || !fs.statSync(cwd).isDirectory())
    throw new Failure("invalid", `${given} is not a folder.`, "Give -C a folder that exists.");
  const { FOREMAN_AGENT, FOREMAN_ROLE, FOREMAN_IMPLEMENTER, FOREMAN_SESSION_KEY, CLAUDE_CODE_SESSION_ID } = process.env;
  return new Session({
    cwd,
    agent: oneLine(options.as ?? FOREMAN_AGENT ?? "") || undefined,
    defaultAgent: FOREMAN_AGENT,
    progress: (message) => print("stderr", `${dim(plain(message))}\n`),
    isImplementer: FOREMAN_ROLE === "implementer",
    implementer: FOREMAN_IMPLEMENTER,
    conversation: CLAUDE_CODE_SESSION_ID || undefined,
    hostThread: FOREMAN_SESSION_KEY || undefined,
    resultsSalt: "",
    corrections: async (folder) => (await import("../team/files/corrections")).activeCorrections(folder),
    workstreams: async (folder) => (await import("../workstreams/features")).linkedWorkstreams(folder),
  });
}

/** A copy with no control characters in its strings, so that it is safe to print. */
function printable<T>(value: T): T {
  const json = JSON.stringify(value);
  // Looking at each string is slow. JSON writes a control character as one of these escapes, or else as it is.
  if (!/\\[bfru]/.test(json) && plain(json) === json) return JSON.parse(json);
  return JSON.parse(json, (_, inner) => (typeof inner === "string" ? plain(inner) : inner));
}

export function wholeNumber(text: string): number {
  if (/^[1-9]\d{0,14}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a whole number, 1 or more.");
}

/** For a verb such as `team`: without a subcommand, the error lists its subcommands. */
export function withSubverbs(verb: Command): Command {
  return verb.helpCommand(false).exitOverride((error) => {
    if (error.code !== "commander.help" || error.exitCode === 0) throw error;
    const names = verb.commands.map((each) => each.name()).join(", ");
    throw new Failure("invalid", `\`foreman ${verb.name()}\` needs a verb of its own.`, `Add one of: ${names}.`);
  });
}
