import type { Proposed } from "../../features/pulls/done";
import type { PullRequest } from "../../features/pulls/pull-request";
import { brief, clip } from "../../system/text";
import { bad, type Lines, nextStep } from "./style";

const STATES = { opened: "Opened", updated: "Updated", merged: "Already merged:", closed: "Closed, and not reopened:" };

export function pullRequestLine({ state, url, branch }: PullRequest): string {
  return `${STATES[state]} ${brief(url, 300)} (${brief(branch, 200)})`;
}

/** The last lines of `done --pr`. `then` is the next step if all went well. */
export function proposedLines(proposed: Proposed, then: string): Lines {
  if (proposed.pullRequest) return [pullRequestLine(proposed.pullRequest), nextStep(then)];
  return [
    `${bad("The pull request was not opened or updated")}, but the work is safe. ${clip(proposed.error, 2000)}`,
    nextStep(proposed.remedy),
  ];
}
