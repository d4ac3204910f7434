import { Failure } from "../system/errors";

/** For the verbs that work on any layout. */
export function noLayout(folder: string): Failure {
  return new Failure(
    "invalid",
    `There is no ai/feature_list.json in ${folder} or above it, and no workstreams, board or team.`,
    "Run `foreman init \"<goal>\"` in the project's folder, `foreman import` for another tool's list, `foreman project new <name>` for workstreams, or `foreman init --layout team`.",
  );
}
