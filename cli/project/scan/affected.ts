import { isSingleCommand } from "../../system/shell";
import type { CheckCommands, CheckName } from "../capabilities";
import type { Folder } from "./folder";
import { chooseScript, packageManager, readPackage } from "./package-json";

/** Commands that would run a check for only what a change affects. They are proposed, and the user decides. */
export function affectedProposals(folder: Folder, checks: CheckCommands): CheckCommands {
  const manifest = readPackage(folder);
  if (!manifest) return {};
  const { exec } = packageManager(folder);
  const entries = Object.entries(checks).flatMap(([name, command]) => {
    const script = chooseScript(name as CheckName, manifest.scripts);
    const text = (script && manifest.scripts[script]) || command;
    const proposal = isSingleCommand(command) && isSingleCommand(text) && proposalFor(text, exec);
    // A build of only some packages would leave the rest missing in a fresh worktree.
    return proposal && name !== "build" ? [[name, proposal]] : [];
  });
  return Object.fromEntries(entries);
}

function proposalFor(text: string, exec: string): string | undefined {
  const step = text.replace(`${exec} `, "").trim();
  const [, tool, rest = ""] = /^(pnpm (?:-r|--recursive)|turbo|nx run-many|vitest|jest)(?: (.*))?$/.exec(step) ?? [];
  const words = (...parts: string[]): string => parts.filter(Boolean).join(" ");
  switch (tool) {
    case undefined:
      return undefined;
    case "turbo":
      return words(exec, "turbo", rest, '--filter="...[{base}]"');
    case "nx run-many":
      return words(exec, "nx affected", rest.replace(/ ?--all\b/, "").trim(), "--base={base}");
    case "vitest":
      return /^(run ?)?(--?[\w.=-]+ ?)*$/.test(rest)
        ? words(exec, "vitest related --run", rest.replace(/^run\b|--run\b/g, "").trim(), "{files}")
        : undefined;
    case "jest":
      return words(exec, "jest", rest, "--findRelatedTests {files}");
    default:
      return words('pnpm --filter "...[{base}]" --changed-files-ignore-pattern "ai/**"', rest);
  }
}
