import { Failure } from "../../../system/errors";
import { requireFewFeatures } from "../../../system/limits";
import { Markdown } from "../../../system/markdown/markdown";
import type { Format } from "../../format";
import { BoardEditor } from "./editor";
import { featuresOn, goalOf } from "./features";

export const tickFormat: Format = {
  parse(text, name) {
    if (/^<{7} /m.test(text) && /^>{7} /m.test(text)) {
      throw new Failure("invalid", `${name} holds an unresolved merge conflict.`, "Keep one side of each, by hand.");
    }
    const board = new Markdown(text);
    const features = featuresOn(board);
    requireFewFeatures(features.length, name);
    return { features, metadata: { projectGoal: goalOf(board) } };
  },
  editor: (list, name, agent) => new BoardEditor(list, name, agent),
  showsClaims: true,
  howToAddCommand: (_, name) =>
    `in ${name}, give the task the line "- run: \`<command>\`", and keep each present criterion as a "- [ ]" line`,
};
