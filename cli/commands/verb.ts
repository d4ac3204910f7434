import fs from "node:fs";
import path from "node:path";
import { type Command, InvalidArgumentError } from "commander";
import { staleListWarning } from "../features/stale-list";
import { Session } from "../project/session";
import { Failure, unlessMissing } from "../system/errors";
import { oneLine, plain } from "../system/text";
import { EXIT, type ExitCode } from "./exit";
import { print } from "./output";
import { dim, joinLines, type Lines } from "./render/style";

/** How an operation's result is shown. Text and JSON render the same value. */
export interface View<T> {
  text: (result: T, session: Session) => Lines;
  json?: (result: T) => unknown;
  exit?: (result: T) => ExitCode;
}

interface GlobalOptions {
  json?: boolean;
  C?: string;
  as?: string;
}

/** Calls one operation for a verb, and prints what it returns. */
export async function perform<T>(
  command: Command,
  operation: (session: Session) => Promise<T> | T,
  view: View<T>,
): Promise<void> {
  const options = command.optsWithGlobals<GlobalOptions>();
  const session = sessionOf(options);
  const project = session.findProject();
  const stale = project && !["import", "doctor"].includes(command.name()) && staleListWarning(project);
  if (stale) session.progress(`Warning: ${stale}`);
  const result = await operation(session);
  process.exitCode = view.exit?.(result) ?? EXIT.ok;
  const output = options.json
    ? JSON.stringify(view.json ? view.json(result) : result, null, 2)
    : joinLines(view.text(printable(result), session));
  if (output) print("stdout", `${output}\n`);
}

export function sessionOf(options: GlobalOptions): Session {
  const given = path.resolve(options.C ?? ".");
  const cwd = unlessMissing(() => fs.realpathSync(given));
  if (!cwd || !fs.statSync(cwd).isDirectory())
    throw new Failure("invalid", `${given} is not a folder.`, "Give -C one that exists.");
  return new Session({
    cwd,
    agent: oneLine(options.as ?? process.env.FOREMAN_AGENT ?? "") || undefined,
    progress: (message) => print("stderr", `${dim(plain(message))}\n`),
    isImplementer: process.env.FOREMAN_ROLE === "implementer",
    implementer: process.env.FOREMAN_IMPLEMENTER,
    resultsSalt: "",
    corrections: async (folder) => (await import("../team/files/corrections")).standingCorrections(folder),
    workstreams: async (folder) => (await import("../workstreams/features")).linkedWorkstreams(folder),
  });
}

/** A copy whose strings hold nothing that a terminal would obey. */
function printable<T>(value: T): T {
  return JSON.parse(JSON.stringify(value), (_, inner) => (typeof inner === "string" ? plain(inner) : inner));
}

export function wholeNumber(text: string): number {
  if (/^[1-9]\d{0,14}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a whole number, 1 or more.");
}

/** A verb that only holds others says which they are when given none. */
export function withSubverbs(verb: Command): Command {
  return verb.helpCommand(false).exitOverride((error) => {
    if (error.code !== "commander.help" || error.exitCode === 0) throw error;
    const names = verb.commands.map((each) => each.name()).join(", ");
    throw new Failure("invalid", `\`foreman ${verb.name()}\` needs a verb of its own.`, `Add one of: ${names}.`);
  });
}
