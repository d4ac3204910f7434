import type { CheckName } from "../capabilities";

const WAITS = /\s--(?:watch(?:All)?|ui)(?:=true)?(?=\s|$)/g;
const REWRITES = /\s--(?:fix|write|apply|apply-unsafe|unsafe|unsafe-fixes|updateSnapshot|update-snapshots)(?=\s|$)/g;
const ALWAYS_WAITS =
  /\b(?:nodemon|watchexec|ptw|cargo watch|cypress open|vitest (?:watch|dev))\b|\b(?:tsc|mocha|ava|vitest|rollup|webpack)\s[^&|;\n]{0,200}(?<=\s)-w(?=\s|$)|\btsc -w\b/;
const SHORT_REWRITES = /\b(?:jest|vitest)\s(?:[^&|;\n]{0,200}\s)?-u(?=\s|$)|\b(?:prettier|gofmt) -w\b/;

/** A check must end by itself, and must not fix the problems that it should report. */
export function isOneShot(check: CheckName, command: string): boolean {
  return (
    withoutWatchOrFixFlags(check, command) === command && !ALWAYS_WAITS.test(command) && !SHORT_REWRITES.test(command)
  );
}

/** The command without its flags for watching and fixing. Writing files is a build's purpose. */
export function withoutWatchOrFixFlags(check: CheckName, command: string): string {
  const ending = command.replace(WAITS, "");
  return check === "build" ? ending : ending.replace(REWRITES, "");
}
