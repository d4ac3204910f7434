import { type Command, InvalidArgumentError } from "commander";
import { brief, count, oneLine, shellWord } from "../system/text";
import type { StreamResult, StreamView } from "../workstreams/list";
import { type Lines, nextStep, section, warnings } from "./render/style";
import { perform, type View, withSubverbs } from "./verb";

const MAX_LISTED = 50;
const lifecycle = () => import("../workstreams/update");

export function stream(program: Command): void {
  const group = withSubverbs(program.command("stream")).description("keep each chat thread's work in its own folder");
  for (const register of [start, update, list, bind, pause, resume, archive, registry]) register(group);
}

function start(group: Command): void {
  group
    .command("new <project/name>")
    .description("start a workstream, and bind it to a thread")
    .requiredOption("--objective <text>", "what it is to achieve", words)
    .option("--thread <id>", "such as discord:123 (default: the host's conversation)")
    .option("--scope <text>", "something that is part of it; repeat for more", moreWords)
    .option("--out-of-scope <text>", "something that is not; repeat for more", moreWords)
    .option("--reference <path>", "a file or address to consult; repeat for more", moreWords)
    .option("--owner <name>", "who answers for it", words)
    .action((id: string, request, verb: Command) =>
      perform(
        verb,
        async (session) => (await import("../workstreams/new")).newStream(session, id, request),
        said(
          ({ id, path, thread }) => `Started ${id} in ${path}, ${thread ? `bound to ${thread}` : "with no thread"}.`,
        ),
      ),
    );
}

function update(group: Command): void {
  about(group, "update")
    .description("record where a workstream stands")
    .option("--phase <text>", "the stage that it is in", words)
    .option("--next <text>", "what to do next", words)
    .option("--did <text>", "something finished; repeat for more", moreWords)
    .option("--blocker <text>", "something that it waits for; repeat for more", moreWords)
    .option("--unblock", "clear the blockers that it had")
    .option("--note <text>", "something to bear in mind; repeat for more", moreWords)
    .option("--decision <text>", "something settled, for DECISIONS.md; repeat for more", moreWords)
    .action((name: string | undefined, { thread, blocker, note, decision, ...rest }, verb: Command) => {
      const change = { ...rest, blockers: blocker, notes: note, decisions: decision };
      return perform(
        verb,
        async (session) => (await import("../workstreams/update")).updateStream(session, { name, thread }, change),
        said(
          (updated) => `Updated ${line(updated)}`,
          (updated) => (updated.thread ? `go on; a new conversation starts from ${takeUp(updated)}` : takeUp(updated)),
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
        async (session) => (await lifecycle()).bindStream(session, { name, thread }),
        said((bound) => `${bound.id} is bound to ${bound.thread}.`),
      ),
    );
}

function pause(group: Command): void {
  about(group, "pause")
    .description("set a workstream aside: it keeps its thread, and is not stale")
    .option("-r, --reason <why>", "why", words)
    .action((name: string | undefined, { thread, reason }, verb: Command) =>
      perform(
        verb,
        async (session) => (await lifecycle()).pauseStream(session, { name, thread }, reason),
        said(
          ({ id }) => `${id} is paused.`,
          ({ id }) => `when it is time, foreman stream resume ${shellWord(id)}`,
        ),
      ),
    );
}

function resume(group: Command): void {
  about(group, "resume")
    .description("take up a paused workstream, or bring one back from the archive")
    .action((name: string | undefined, { thread }, verb: Command) =>
      perform(
        verb,
        async (session) => (await lifecycle()).resumeStream(session, { name, thread }),
        said((resumed) => `Resumed ${line(resumed)}`),
      ),
    );
}

function archive(group: Command): void {
  about(group, "archive")
    .description("archive a finished workstream, which frees its thread")
    .action((name: string | undefined, { thread }, verb: Command) =>
      perform(
        verb,
        async (session) => (await lifecycle()).archiveStream(session, { name, thread }),
        said(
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

function about(group: Command, name: string): Command {
  return group.command(`${name} [project/name]`).option("--thread <id>", "the workstream bound to this thread");
}

function said(what: (stream: StreamView) => string, next = takeUp): View<StreamResult> {
  return { text: (result): Lines => [what(result.stream), warnings(result.warnings), nextStep(next(result.stream))] };
}

function takeUp({ id, thread }: StreamView): string {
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

function words(text: string): string {
  if (oneLine(text)) return text;
  throw new InvalidArgumentError("Give some text.");
}

function moreWords(text: string, earlier: string[] = []): string[] {
  return [...earlier, words(text)];
}
