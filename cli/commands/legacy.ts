import { type Command, Option } from "commander";
import { Failure } from "../system/errors";

/** Earlier names of agent-foreman's verbs. Old instruction files still name them. */
export const FORMER_VERBS: Record<string, string> = {
  survey: "analyze",
  step: "next",
  complete: "done",
  "detect-capabilities": "scan",
};

const SKIPS = ["--skip-e2e", "--test-pattern <pattern>"];

/** agent-foreman's flags: those that ask for what foreman does anyway, and those that would skip verification. */
const FLAGS: Record<string, { ignored: string[]; refused?: string[] }> = {
  init: { ignored: ["-v, --verbose"] },
  analyze: { ignored: ["-v, --verbose"] },
  scan: { ignored: ["-v, --verbose"] },
  next: { ignored: ["--allow-dirty", "--refresh-guidance"] },
  check: { ignored: ["--full", "--quick", "--ai", "-v, --verbose"], refused: ["-s, --skip-checks", ...SKIPS] },
  done: {
    ignored: ["--loop", "--no-loop", "--ai", "-q, --quick", "--full", "-v, --verbose", "--no-skip-check"],
    refused: ["--skip-check", "--skip-checks", ...SKIPS],
  },
  fail: { ignored: ["--loop", "--no-loop"] },
};

/** Lets scripts written for agent-foreman run as they are. None of its flags appears in the help. */
export function acceptLegacyFlags(program: Command): void {
  for (const verb of program.commands) {
    const { ignored = [], refused = [] } = FLAGS[verb.name()] ?? {};
    for (const flags of ignored) verb.addOption(new Option(flags).hideHelp());
    for (const option of refused.map((flags) => new Option(flags).hideHelp())) {
      verb.addOption(option).on(`option:${option.name()}`, () => {
        const remedy = "Leave the flag out. If the feature cannot pass, say so with `foreman block` or `foreman fail`.";
        throw new Failure("invalid", `${option.long} would skip verification, and no flag skips the gate.`, remedy);
      });
    }
  }
}
