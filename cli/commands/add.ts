import { type Command, Option } from "commander";
import type { Edited, EditOptions, FeatureFields } from "../features/edit-list";
import type { Session } from "../project/session";
import { TIERS } from "../project/tiers";
import { Failure } from "../system/errors";
import { brief, count, shellWord, someOf } from "../system/text";
import { KINDS } from "../tasks/kinds";
import { plannedLines } from "./plan";
import { command, type Lines, nextStep, warningLines } from "./render/style";
import { Call, wholeNumber } from "./verb";

function withFeatureOptions(verb: Command): Command {
  // The first forms are a board's.
  const priority = (text: string): unknown => (/^(0|P[0-3])$/i.test(text) ? text : wholeNumber(text));
  return verb
    .option("--accept <text...>", "a criterion, for the reviewer to confirm")
    .option("--run <command...>", "a criterion that foreman runs: exit 0 meets it")
    .option("--depends <id...>", "features that must pass first")
    .option("--priority <n>", "lower goes first; a new feature goes last", priority)
    .addOption(new Option("--tier <tier>", "how strictly it is checked").choices(TIERS))
    .addOption(new Option("--kind <kind>", "the kind of work: the commit's type, and what proves it").choices(KINDS))
    .option("--module <name>", "the commit's scope; by default, the id up to its first dot")
    .option("--stream <name>", "the workstream that it belongs to, as <project>/<name>")
    .option("--tag <tag...>", "tags of your own");
}

interface AddOptions extends FeatureFields {
  project?: string;
  type?: string;
  from?: string;
  split?: string;
  dryRun?: boolean;
}

export function add(program: Command): void {
  withFeatureOptions(program.command("add [id] [description]"))
    .description("add a feature, or a whole plan")
    .option("--project <name>", "on an OCWS board: the project that the task belongs to")
    .option("--type <type>", "on an OCWS board: backend, ui, mixed or docs")
    .option("--from <file>", "add every feature of a JSON plan, or none; - for standard input")
    .option("--split <id>", "with --from: the plan replaces this feature")
    .option("--dry-run", "with --from: check the plan and write nothing")
    .action((id: string | undefined, description: string | undefined, options: AddOptions, verb: Command) => {
      const call = new Call(verb);
      const root = call.boardRoot(["project", "accept", "run", "depends", "priority", "tier", "type"]);
      return root ? onBoard(call, root, id, description, options) : onList(call, id, description, options);
    });
}

function onList(
  call: Call,
  id: string | undefined,
  description: string | undefined,
  options: AddOptions,
): Promise<void> {
  const { from, split, dryRun, project, type, ...fields } = options;
  if ((project ?? type) !== undefined) throw usageError("--project and --type are for an OCWS board.");
  if (typeof fields.priority === "string") throw usageError("Give a whole number, 1 or more, for --priority.");
  if (from !== undefined) {
    if (id !== undefined || Object.keys(fields).length > 0) throw usageError("--from takes no id and no fields.");
    return call.perform(
      async (session) => (await import("../setup/plan/from-file")).addFrom(session, { from, split, dryRun }),
      { text: plannedLines },
    );
  }
  if (split !== undefined || dryRun) throw usageError("--split and --dry-run need --from.");
  if (id === undefined || description === undefined) {
    throw usageError(`Missing required argument '${id === undefined ? "id" : "description"}'.`);
  }
  return call.perform(
    async (session) =>
      (await import("../features/edit-list")).add(session, {
        ...(await withStreamId(session, fields)),
        id,
        description,
      }),
    { text: (added, session) => editedLines("Added", added, session) },
  );
}

function onBoard(
  call: Call,
  root: string,
  slug: string | undefined,
  title: string | undefined,
  options: AddOptions,
): Promise<void> {
  if (slug === undefined || title === undefined) throw usageError("A task needs a slug and a title.");
  return call.perform(async (session) => (await import("../board/add")).addTask(root, session, slug, title, options), {
    text: ({ feature, waitsFor, warnings }) => [
      `Added ${feature.id}: ${count(feature.acceptance.length, "criterion", "criteria")}, priority P${feature.priority}.`,
      `Its inputs go in ${feature.path}/input/`,
      waitsFor.length > 0 &&
        `It cannot be assigned until ${someOf(waitsFor)} ${waitsFor.length > 1 ? "are" : "is"} archived.`,
      warningLines(warnings),
      nextStep(
        waitsFor.length > 0 ? "foreman status" : `the planner runs foreman assign ${shellWord(feature.id)} --auto`,
      ),
    ],
  });
}

/** `--stream` may give only a part of a workstream's id. */
async function withStreamId<T extends FeatureFields>(session: Session, fields: T): Promise<T> {
  if (fields.stream === undefined) return fields;
  return { ...fields, stream: (await import("../workstreams/features")).streamId(session, fields.stream) };
}

function usageError(message: string): Failure {
  return new Failure("invalid", message, "See `foreman add --help`.");
}

function editedLines(what: string, { feature, warnings, needsVerifying }: Edited, session: Session): Lines {
  return [
    `${what} ${brief(feature.id)}: ${count(feature.acceptance.length, "criterion", "criteria")}, priority ${feature.priority}.`,
    warningLines(warnings),
    nextStep(
      needsVerifying
        ? `change the code if it must change, then ${command(session, "done", feature.id)}`
        : command(session, "next"),
    ),
  ];
}

const EDIT_FLAGS_ON_BOARD = [
  "accept",
  "run",
  "depends",
  "priority",
  "tier",
  "description",
  "replace",
  "drop",
  "dropDepends",
  "reason",
];

export function edit(program: Command): void {
  withFeatureOptions(program.command("edit <id>"))
    .summary("change a feature")
    .description("change a feature; criteria, dependencies and tags are added to those it has")
    .option("--description <text>", "a new description")
    .option("--replace", "the criteria or dependencies given replace the current ones")
    .option("--drop <n...>", "remove criteria, by number", (text, earlier: number[] = []) => [
      ...earlier,
      wholeNumber(text),
    ])
    .option("--drop-depends <id...>", "remove dependencies")
    .option("--drop-tag <tag...>", "remove tags")
    .option("-r, --reason <why>", "on an OCWS board: why, for the task's history")
    .action(async (id: string, options: EditOptions & { reason?: string }, verb: Command) => {
      const call = new Call(verb);
      const root = await call.boardRootUnlessListed(EDIT_FLAGS_ON_BOARD);
      if (root)
        return call.perform(async (session) => (await import("../board/edit")).editTask(root, session, id, options), {
          text: ({ feature, warnings }, session) => [
            `Changed ${feature.id}: ${count(feature.acceptance.length, "criterion", "criteria")}, priority P${feature.priority}.`,
            warningLines(warnings),
            nextStep(command(session, "show", feature.id)),
          ],
        });
      if (options.reason !== undefined) throw new Failure("invalid", "--reason is for an OCWS board.", "Leave it out.");
      if (typeof options.priority === "string")
        throw new Failure("invalid", "Give a whole number, 1 or more, for --priority.", "See `foreman edit --help`.");
      return call.perform(
        async (session) =>
          (await import("../features/edit-list")).edit(session, { ...(await withStreamId(session, options)), id }),
        { text: (edited, session) => editedLines("Changed", edited, session) },
      );
    });
}
