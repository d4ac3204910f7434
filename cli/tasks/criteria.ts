import { brief, oneLine } from "../system/text";
import { commandOf, type Feature } from "./feature";

/** Endings that promise nothing that could be checked, whatever stands before them. */
const FILLER =
  /\b(works?|working|functions?|behaves?|runs?|operates?|performs?)( (as (expected|intended|designed|described|specified)|correctly|properly|fine|well|successfully))$|\b(is|are|be|been) ((fully|correctly|properly) )?(implemented|done|complete|completed|finished|functional|working)( (correctly|properly|as expected))?$|(正常|按预期)(工作|运行)$|功能(正常|完成|已实现)$/;
const NOTHING =
  /^((it|this|the feature|feature|everything) )?(should )?(works?|done|ok|tbd|todo|n\/a|none|no bugs|no errors|)$/;
/** True of any feature that passes the gate: harmless beside a real criterion, and nothing alone. */
const GIVEN = /^(all )?(the )?(tests?|typecheck|lint|build) pass(es)?$/;
const ALWAYS_TRUE = /^(true|:|exit 0|echo [^|&;>]*)$/;

/** Why a feature's criteria could not tell good work from bad. Empty where they can. */
export function weakCriteria({ description, acceptance }: Pick<Feature, "description" | "acceptance">): string[] {
  if (acceptance.length === 0) return ["it has no criteria"];
  if (acceptance.every((criterion) => bare(criterion) === bare(description))) {
    return ["it has no criteria but its description"];
  }
  if (acceptance.every((criterion) => GIVEN.test(bare(criterion))))
    return ["its criteria are filler: they ask only that the checks pass"];
  return acceptance
    .filter(isFiller)
    .map((criterion) => `the criterion "${brief(criterion, 80)}" is filler, which nothing could fail`);
}

function isFiller(criterion: string): boolean {
  const command = commandOf(criterion);
  return command
    ? ALWAYS_TRUE.test(command)
    : FILLER.test(bare(criterion).slice(-100)) || NOTHING.test(bare(criterion));
}

function bare(text: string): string {
  return oneLine(text)
    .toLowerCase()
    .replace(/[.!。…?-]{1,5}$/, "");
}
