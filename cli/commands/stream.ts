import { type Command, InvalidArgumentError } from "commander";
import { brief, count, oneLine, shellWord } from "../system/text";
import type { StreamResult, StreamView } from "../workstreams/list";
import { type Lines, nextStep, section, warningLines } from "./render/style";
import { perform, type View, withSubverbs } from "./verb";

const MAX_LISTED = 50;
const loadUpdate = () => import("../workstreams/update");

export function stream(program: Command): void {
  const group = withSubverbs(program.command("stream")).description("keep each chat thread's work in its own folder");
  for (const register of [start, update, list, bind, pause, resume, archive, registry]) register(group);
}

function start(group: Command): void {
  group
    .command("new <project/name>")
    .description("start a workstream, and bind it to a thread")
    .requiredOption("--objective <text>", "what it is to achieve", someText)
    .option("--thread <id>", "such as discord:123 (default: the host's conversation)")
    .option("--scope <text>", "something that is part of it; repeat for more", moreText)
    .option("--out-of-scope <text>", "something that is not; repeat for more", moreText)
    .option("--reference <path>", "a file or address to consult; repeat for more", moreText)
    .option("--owner <name>", "who is responsible for it", someText)
    .action((id: string, request, verb: Command) =>
      perform(
        verb,
        async (session) => (await import("../workstreams/new")).newStream(session, id, request),
        streamView(
          ({ id, path, thread }) => `Started ${id} in ${path}, ${thread ? `bound to ${thread}` : "with no thread"}.`,
        ),
      ),
    );
}

function update(group: Command): void {
  withTarget(group, "update")
    .description("record where a workstream stands")
    .option("--phase <text>", "the stage that it is in", someText)
    .option("--next <text>", "what to do next", someText)
    .option("--did <text>", "something finished; repeat for more", moreText)
    .option("--blocker <text>", "something that it waits for; repeat for more", moreText)
    .option("--unblock", "clear the blockers that it had")
    .option("--note <text>", "something to remember; repeat for more", moreText)
    .option("--decision <text>", "a decision, for DECISIONS.md; repeat for more", moreText)
    .action((name: string | undefined, { thread, blocker, note, decision, ...rest }, verb: Command) => {
      const change = { ...rest, blockers: blocker, notes: note, decisions: decision };
      return perform(
        verb,
        async (session) => (await loadUpdate()).updateStream(session, { name, thread }, change),
        streamView(
          (updated) => `Updated ${line(updated)}`,
          (updated) =>
            updated.thread ? `go on; a new conversation starts from ${howToResume(updated)}` : howToResume(updated),
        ),
      );
    });
}

function list(group: Command): void {
  group
    .command("list")
    .description("show the workstreams, their threads and phases")
    .option("--all", "archived ones too")
    .action(({ all }: { all?: boolean }, verb: Command) =>
      perform(verb, async (session) => (await import("../workstreams/list")).listStreams(session, all), {
        text: ({ streams }) => [
          streams.length === 0 && "There are no workstreams.",
          section(count(streams.length, "workstream"), streams.map(line), MAX_LISTED, "--json has them all"),
          section(
            "Cannot be read",
            streams.flatMap(({ faults }) => faults),
          ),
          nextStep(
            streams.length > 0
              ? "foreman context --thread ID"
              : 'foreman stream new <project>/<name> --thread ID --objective "…"',
          ),
        ],
      }),
    );
}

function bind(group: Command): void {
  group
    .command("bind [project/name]")
    .description("bind a workstream to a thread, in place of the one that it had")
    .option("--thread <id>", "such as discord:123 (default: the host's conversation)")
    .action((name: string | undefined, { thread }: { thread?: string }, verb: Command) =>
      perform(
        verb,
        async (session) => (await loadUpdate()).bindStream(session, { name, thread }),
        streamView((bound) => `${bound.id} is bound to ${bound.thread}.`),
      ),
    );
}

function pause(group: Command): void {
  withTarget(group, "pause")
    .description("set a workstream aside: it keeps its thread, and is not stale")
    .option("-r, --reason <why>", "why", someText)
    .action((name: string | undefined, { thread, reason }, verb: Command) =>
      perform(
        verb,
        async (session) => (await loadUpdate()).pauseStream(session, { name, thread }, reason),
        streamView(
          ({ id }) => `${id} is paused.`,
          ({ id }) => `when it is time, foreman stream resume ${shellWord(id)}`,
        ),
      ),
    );
}

function resume(group: Command): void {
  withTarget(group, "resume")
    .description("continue a paused or archived workstream")
    .action((name: string | undefined, { thread }, verb: Command) =>
      perform(
        verb,
        async (session) => (await loadUpdate()).resumeStream(session, { name, thread }),
        streamView((resumed) => `Resumed ${line(resumed)}`),
      ),
    );
}

function archive(group: Command): void {
  withTarget(group, "archive")
    .description("archive a finished workstream, which frees its thread")
    .action((name: string | undefined, { thread }, verb: Command) =>
      perform(
        verb,
        async (session) => (await loadUpdate()).archiveStream(session, { name, thread }),
        streamView(
          ({ id, path }) => `Archived ${id} in ${path}.`,
          () => "foreman stream list",
        ),
      ),
    );
}

function registry(group: Command): void {
  group
    .command("registry")
    .description("write REGISTRY.md, an index of the workstreams")
    .action((_options: object, verb: Command) =>
      perform(verb, async (session) => (await import("../workstreams/list")).writeRegistry(session), {
        text: ({ path, workstreams, incomplete, unbound }) => [
          `Wrote ${path}: ${count(workstreams, "workstream")}, ${incomplete} incomplete, ${unbound} unbound.`,
          nextStep("foreman doctor"),
        ],
      }),
    );
}

/** A subcommand that acts on one workstream, chosen by its name or by its thread. */
function withTarget(group: Command, name: string): Command {
  return group.command(`${name} [project/name]`).option("--thread <id>", "the workstream bound to this thread");
}

function streamView(what: (stream: StreamView) => string, next = howToResume): View<StreamResult> {
  return {
    text: (result): Lines => [what(result.stream), warningLines(result.warnings), nextStep(next(result.stream))],
  };
}

function howToResume({ id, thread }: StreamView): string {
  return thread ? `foreman context --thread ${shellWord(thread)}` : `foreman stream bind ${shellWord(id)} --thread ID`;
}

function line({ id, archived, phase, thread, blockers }: StreamView): string {
  const marks = [
    archived && "archived",
    blockers.length > 0 && count(blockers.length, "blocker"),
    thread ?? "no thread",
  ];
  return `${brief(id)}: ${brief(phase ?? "no phase", 60)} (${brief(marks.filter(Boolean).join(", "))})`;
}

function someText(text: string): string {
  if (oneLine(text)) return text;
  throw new InvalidArgumentError("Give some text.");
}

function moreText(text: string, earlier: string[] = []): string[] {
  return [...earlier, someText(text)];
}
