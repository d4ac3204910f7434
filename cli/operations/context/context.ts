import { Failure } from "../../system/errors";
import { type Caller, openWorkspace } from "../workspace";
import { DEFAULT_BUDGET, type Fitted, fitWithin, MIN_BUDGET } from "./budget";
import { featureSections } from "./features";

export interface ContextResult extends Fitted {
  budget: number;
}

/** What a fresh conversation needs to know, within a budget of characters. */
export async function context(
  caller: Caller,
  { budget = DEFAULT_BUDGET }: { budget?: number } = {},
): Promise<ContextResult> {
  if (budget < MIN_BUDGET)
    throw new Failure("invalid", `A budget of ${budget} characters holds nothing.`, `Give ${MIN_BUDGET} or more.`);
  return { ...fitWithin(featureSections(await openWorkspace(caller)), budget), budget };
}
