import { type Command, Option } from "commander";
import { boardForProject } from "../board/choose";
import type { ProjectView } from "../overview/projects";
import { count, shellWord, someOf } from "../system/text";
import { bold, dim, type Lines, nextStep, warningLines } from "./render/style";
import { Call, perform, withSubverbs } from "./verb";

export function project(program: Command): void {
  const parent = withSubverbs(program.command("project")).description("start, list or archive projects");
  parent
    .command("new <name>")
    .description("make a project's folder and its first files")
    .action((name: string, _options: object, verb: Command) => {
      const call = new Call(verb);
      const root = boardForProject(call.session);
      if (root)
        return call.perform(async (session) => (await import("../board/set-up")).newProject(root, session, name), {
          text: ({ project, path, joins }) => [
            `Started ${project}. Describe it in ${path}/project.md`,
            joins !== undefined && `It holds the tasks of the project in ${joins}/. The two folders are one project.`,
            nextStep(`foreman add <slug> "<title>" --project ${project} --accept "<criterion>"`),
          ],
        });
      return call.perform(async (session) => (await import("../workstreams/project")).newProject(session, name), {
        text: ({ path, written }) => [
          written.length > 0 ? ["Wrote:", written.map((file) => `  ${file}`)] : `${path} already has all its files.`,
          nextStep(`foreman stream new ${shellWord(name)}/<name> --thread ID --objective "…"`),
        ],
      });
    });
  parent
    .command("list")
    .description("show each project with its threads, tasks and features")
    .option("--all", "include the archived ones")
    .action(({ all }: { all?: boolean }, verb: Command) =>
      perform(verb, async (session) => (await import("../overview/projects")).listProjects(session, all), {
        text: ({ projects, archived }) => [
          projects.length > 0 ? projects.map(projectLines) : "No active projects.",
          !all && archived > 0 && `${count(archived, "archived project")}: foreman project list --all`,
          nextStep(projects.length > 0 ? "foreman status" : "foreman project new <name>"),
        ],
      }),
    );
  parent
    .command("archive <name>")
    .description("take a project out of the views; nothing is deleted")
    .option("--force", "archive it even if it has open work")
    .addOption(new Option("--undo", "make an archived project active again").conflicts("force"))
    .action((given: string, options: { force?: boolean; undo?: boolean }, verb: Command) =>
      perform(verb, async (session) => (await import("../overview/projects")).archiveProject(session, given, options), {
        text: ({ project: { name, path, archived }, changed, warnings }) => [
          `${name} is ${changed ? "now" : "already"} ${archived ? "archived" : "active"}, in ${path}/`,
          warningLines(warnings),
          archived && `To undo it: foreman project archive ${shellWord(name)} --undo`,
          nextStep("foreman project list"),
        ],
      }),
    );
}

function projectLines({ name, path, boardPath, archived, threads, tasks, features }: ProjectView): Lines {
  const parts = Object.entries({ Threads: threads, Tasks: tasks, Features: features }).filter(
    ([, { total }]) => total > 0,
  );
  return [
    `${bold(name)}${archived ? " (archived)" : ""}  ${dim(boardPath ? `${path}/ and ${boardPath}/` : `${path}/`)}`,
    parts.map(
      ([label, { total, open }]) =>
        `  ${label}: ${open.length} of ${total} open${open.length > 0 ? `: ${someOf(open, 3)}` : ""}`,
    ),
    parts.length === 0 && "  No threads, tasks or features yet",
  ];
}
