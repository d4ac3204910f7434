import type { Config } from "../project/config";
import { type Agent, resolveAgent } from "../providers/agent";
import { Failure } from "../system/errors";

const REFUSALS_BEFORE_HANDOVER = 2;
const ATTEMPTS_OF_THE_LAST = 3;

/** In the order in which they get a feature. */
export type Implementers = readonly [Agent, ...Agent[]];

export function resolveImplementers(given: Config["implementer"], agents: Config["agents"]): Implementers {
  // A custom agent's own name may have a comma or a space in it.
  const split = (text: string): string[] =>
    Object.hasOwn(agents, text) ? [text] : text.split(",").flatMap((name) => name.trim() || []);
  const [first, ...later] = [...new Set([given].flat().flatMap(split))].map((name) => resolveAgent(name, agents));
  if (!first) throw new Failure("invalid", "No implementer is named.", "Give one or more, such as gemini,claude.");
  return [first, ...later];
}

export function defaultAttempts({ length }: Implementers): number {
  return REFUSALS_BEFORE_HANDOVER * (length - 1) + ATTEMPTS_OF_THE_LAST;
}

/** Who makes this attempt, counted from 1. Under a low `limit` each hands over sooner, so that the last gets a turn. */
export function implementerFor(implementers: Implementers, attempt: number, limit: number): Agent {
  const last = implementers.length - 1;
  const share = Math.max(1, Math.min(REFUSALS_BEFORE_HANDOVER, Math.floor((limit - 1) / Math.max(1, last))));
  return implementers[Math.min(last, Math.floor((attempt - 1) / share))] ?? implementers[0];
}
