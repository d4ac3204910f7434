import type { Command } from "commander";
import { boardForProject } from "../board/choose";
import { shellWord } from "../system/text";
import { nextStep } from "./render/style";
import { Call, withSubverbs } from "./verb";

export function project(program: Command): void {
  withSubverbs(program.command("project"))
    .description("start a project, to hold workstreams or tasks")
    .command("new <name>")
    .description("make a project's folder and its first files")
    .action((name: string, _options: object, verb: Command) => {
      const call = new Call(verb);
      const root = boardForProject(call.session);
      if (root)
        return call.perform(async (session) => (await import("../board/set-up")).newProject(root, session, name), {
          text: ({ project, path }) => [
            `Started ${project}. Describe it in ${path}/project.md`,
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
}
