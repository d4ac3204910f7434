import { InvalidArgumentError } from "commander";
import { maskSecrets, maskStrings } from "../system/secrets";
import { brief, lastLines } from "../system/text";
import { print } from "./output";
import { joinLines, warningLines } from "./render/style";

const NOTIFY_SECONDS = 60;

/** Runs a `--notify` command. Its failure is a warning, and changes no exit code. */
export async function runNotifyCommand(command: string, cwd: string, summary: string, details: object): Promise<void> {
  const { runJob } = await import("../system/process");
  const { ended, exitCode, output } = await runJob({
    command,
    cwd,
    env: { FOREMAN_SUMMARY: maskSecrets(summary) },
    input: `${JSON.stringify(maskStrings(details))}\n`,
    timeoutSeconds: NOTIFY_SECONDS,
  });
  if (exitCode === 0) return;
  const how = ended === "timeout" ? `was stopped after ${NOTIFY_SECONDS} s` : `failed (exit ${exitCode ?? "unknown"})`;
  const printed = brief(lastLines(output, 3), 300);
  print("stderr", `${joinLines(warningLines([`The --notify command ${how}${printed ? `: ${printed}` : "."}`]))}\n`);
}

export function nonEmptyText(text: string): string {
  if (text.trim() && !text.startsWith("-")) return text;
  throw new InvalidArgumentError("Give a value that is not empty and does not start with a dash.");
}
