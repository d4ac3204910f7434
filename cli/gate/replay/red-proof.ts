import { someOf } from "../../system/text";
import type { Trial } from "../../tasks/receipt";
import { newFailures } from "./scratch-runner";
import type { Trials } from "./trials";

/** Runs the feature's new tests against the base's code. Tests that pass there prove nothing about the feature. */
export async function redProof(trials: Trials, baseHadTests: boolean): Promise<Trial> {
  const unknown = (detail: string): Trial => ({ result: "unknown", detail });
  const tried = await trials.redProof();
  if (tried.state === "broken") return unknown(tried.reason);
  if (tried.state === "green") {
    const doubt = await trials.whyCopyIsBypassed();
    return doubt ? unknown(doubt) : { result: "green", detail: "the new tests pass without the change" };
  }
  const doubt = await trials.whyCopyFails();
  if (doubt) return unknown(doubt);
  const failures = baseHadTests ? newFailures(tried, await trials.base()) : tried.failures;
  if (baseHadTests && failures.length === 0)
    return unknown("the suite was red at the base already, and no further test fails there");
  return {
    result: "red",
    detail: `the new tests fail without the change${tried.failures.length > 0 ? `: ${someOf(failures, 3)}` : ""}`,
  };
}
