import { brief, oneLine } from "../system/text";
import { commandOf, type Feature } from "./feature";

/**
 * Endings such as "works as expected", which make a criterion too vague to check. The Chinese ones mean "works (or
 * runs) normally (or as expected)" and "the feature is fine (or complete, or implemented)".
 */
const FILLER =
  /\b(works?|working|functions?|behaves?|runs?|operates?|performs?)( (as (expected|intended|designed|described|specified)|correctly|properly|fine|well|successfully))$|(正常|按预期)(工作|运行)$|功能(正常|完成|已实现)$/;
/** "Login is done" is filler. After a word that starts a clause, as in "It closes when the upload is done", it is not. */
const IS_DONE =
  /\b(is|are|be|been) ((fully|correctly|properly) )?(implemented|done|complete|completed|finished|functional|working)( (correctly|properly|as expected))?$/;
const CLAUSE = /\b(when|whenever|while|if|unless|until|once|after|before|whether|that|which|because|then)\b/;
const EMPTY_PHRASE =
  /^((it|this|the feature|feature|everything) )?(should )?(works?|done|ok|tbd|todo|n\/a|none|no bugs|no errors|)$/;
/** True of every feature that passes the gate. It is harmless beside a real criterion, but not enough alone. */
const CHECKS_PASS = /^(all )?(the )?(tests?|typecheck|lint|build) pass(es)?$/;
const ALWAYS_TRUE = /^(true|:|exit 0|echo [^|&;>]*)$/;

/** The reasons why a feature's criteria cannot distinguish good work from bad. Empty if they can. */
export function weakCriteria({ description, acceptance }: Pick<Feature, "description" | "acceptance">): string[] {
  if (acceptance.length === 0) return ["it has no criteria"];
  if (acceptance.every((criterion) => normalize(criterion) === normalize(description))) {
    return ["it has no criteria but its description"];
  }
  if (acceptance.every((criterion) => CHECKS_PASS.test(normalize(criterion))))
    return ["its criteria are filler: they ask only that the checks pass"];
  return acceptance
    .filter(isFiller)
    .map((criterion) => `the criterion "${brief(criterion, 80)}" is filler, which nothing could fail`);
}

function isFiller(criterion: string): boolean {
  const command = commandOf(criterion);
  if (command) return ALWAYS_TRUE.test(command);
  const text = normalize(criterion);
  const end = text.slice(-100);
  return FILLER.test(end) || (IS_DONE.test(end) && !CLAUSE.test(text)) || EMPTY_PHRASE.test(text);
}

function normalize(text: string): string {
  return oneLine(text)
    .toLowerCase()
    .replace(/[.!。…?-]{1,5}$/, "");
}
