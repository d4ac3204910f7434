import type { Command } from "commander";
import type { InstallOptions } from "../setup/install/install";
import { nextStep } from "./render/style";
import { perform } from "./verb";

const HOSTS = "claude, openclaw, codex, gemini or hermes";

export function install(program: Command): void {
  program
    .command("install")
    .description("put foreman into an agent's host")
    .argument("[host]", HOSTS, "claude")
    .option("--from <source>", "a git URL or a folder to install from, in place of this copy")
    .option("-f, --force", "replace something of the same name that foreman did not install")
    .action((name: string, options: InstallOptions, verb: Command) =>
      perform(verb, async (session) => (await import("../setup/install/install")).install(session, name, options), {
        text: ({ host, title, prompt, folder, files, instructions, changed }) => [
          files === "unchanged"
            ? `${title} already has this foreman, in ${folder}.${changed ? "" : " Nothing changed."}`
            : `${files === "updated" ? "Updated" : "Installed"} foreman for ${title}, in ${folder}.`,
          instructions?.changed && `Wrote the foreman block in ${instructions.file}. Commit it.`,
          instructions?.file === null &&
            `There is no foreman project here, so ${instructions.name} got no block. After \`foreman init\`, run \`foreman install ${host}\` again.`,
          nextStep(`restart ${title}, and type: ${prompt}`),
        ],
      }),
    );
}

export function uninstall(program: Command): void {
  program
    .command("uninstall")
    .description("take foreman out of an agent's host; ai/ stays")
    .argument("[host]", HOSTS, "claude")
    .option("-f, --force", "remove something of the same name that foreman did not install")
    .action((name: string, options: InstallOptions, verb: Command) =>
      perform(verb, async (session) => (await import("../setup/install/install")).uninstall(session, name, options), {
        text: ({ host, title, folder, files, instructions, changed }) => [
          files === "removed"
            ? `Removed foreman from ${title} (${folder}).`
            : `foreman is not installed for ${title}.${changed ? "" : " Nothing changed."}`,
          instructions?.changed && `Took ${host} out of ${instructions.file}. The block is removed with its last host.`,
          instructions &&
            files === "removed" &&
            `To clear ${instructions.name} in another project, run this there too.`,
          nextStep(`foreman install ${host}, to install it again`),
        ],
      }),
    );
}
