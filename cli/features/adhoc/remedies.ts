import type { Stop } from "../../gate/verdict";
import type { Code } from "../../system/errors";
import { shellWord } from "../../system/text";
import type { Kind } from "../../tasks/kinds";

interface Situation {
  hasList: boolean;
  kind: Kind | undefined;
  /** The light tier would need no reviewer for this change. */
  canSkipReview?: boolean;
  /** The files of an earlier, rejected change, if this one holds others too. */
  rejected?: string[];
}

/** The gate's usual remedies for these name a feature, `approve` or `-m`, which an ad hoc change does not have. */
const REMEDIES: Partial<Record<Code, string>> = {
  "blocking-finding":
    'If the change calls for this, tell the reviewer why: --explain "why". Otherwise undo it, and fix the code.',
  "needs-approval": "Install the reviewers that the committed settings name. The critical tier needs two vendors.",
  "hook-refused": "Fix what the hook reports, or give --adhoc a subject that it accepts. Hooks are never bypassed.",
  "hook-timed-out": "If the hook needs longer: `foreman config timeouts.check <seconds>`.",
};
const NO_PROOF =
  "Add a test that fails without the change, or a command that proves it: --run COMMAND. If it needs no new test, give the kind of work, such as --kind docs.";

export function withAdhocRemedy(stop: Stop, situation: Situation): Stop {
  const remedy = remedyFor(stop, situation).replaceAll("`foreman check --include", "`--include");
  return { ...stop, remedy: situation.hasList ? remedy : withoutList(remedy) };
}

function remedyFor({ code, remedy, tests }: Stop, { kind, canSkipReview, rejected = [] }: Situation): string {
  if (code === "no-reviewer" && canSkipReview) return `${remedy} To pass on the checks alone: --tier light`;
  if (code === "no-proof") return `${kind ? remedy : NO_PROOF} Or leave the light tier, so that it is reviewed.`;
  if (code === "blocking-finding" && tests && rejected.length > 0)
    return `${remedy} To commit other work first, leave the rejected change out: --exclude ${rejected.map(shellWord).join(" ")}`;
  return (!tests && REMEDIES[code]) || remedy;
}

/** With no ai/, only the user's own settings can be changed. */
function withoutList(remedy: string): string {
  const text = remedy
    .replace(" (`ai/init.sh bootstrap` may do that)", "")
    .replace("foreman config timeouts.", "foreman config --global timeouts.");
  return /foreman (scan|config (?!--global))|ai\/foreman\.json/.test(text)
    ? `${text} This repository has no settings yet: \`foreman init\` creates them, in ai/.`
    : text;
}
