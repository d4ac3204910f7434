import { asFailure } from "../system/errors";

/** Runs a step, and returns what was wrong with a file in place of throwing it. */
export function faultsOf(step: () => void): string[] {
  try {
    step();
    return [];
  } catch (error) {
    return [asFailure(error).message];
  }
}
