import { outputStreams } from "./streams";
import { RUNNERS } from "./table";
import { sum, type Tally } from "./tally";

export { countJUnitReports } from "./junit";
export { missingTool } from "./missing-tool";

export interface TestCounts extends Tally {
  /** Several are joined by commas. */
  runner: string;
}

/**
 * Adds up every runner's summary in a command's output; `undefined` where there is none.
 * Given the folder that the command ran in, it can tell node:test's empty files from plain scripts of assertions.
 */
export function countTests(output: string, cwd?: string): TestCounts | undefined {
  const streams = outputStreams(output);
  const found = RUNNERS.map(({ name, read }) => ({
    name,
    tallies: streams.flatMap((text) => read(text, cwd)),
  })).filter(({ tallies }) => tallies.length > 0);
  if (found.length === 0) return undefined;
  return { runner: found.map(({ name }) => name).join(", "), ...sum(found.flatMap(({ tallies }) => tallies)) };
}
