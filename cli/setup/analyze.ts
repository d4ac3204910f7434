import path from "node:path";
import type { Session } from "../project/session";
import { Failure } from "../system/errors";
import { readText, type TextFile, writeFile } from "../system/files";
import { maskSecrets } from "../system/secrets";
import { plain } from "../system/text";
import { draft } from "./plan/draft";
import { lookAround, type Merged, merge } from "./plan/merge";
import { consult } from "./plan/planner";
import { describeExisting, FEATURES_FORMAT, FEATURES_SCHEMA, type Proposed, readProposal } from "./plan/proposal";
import { untouchedBlock, withSurveyBlock } from "./plan/survey-block";

const SURVEY = `Survey the codebase in this folder for a programmer who is new to it. You change no file.

Answer with one JSON object. Its key "survey" holds Markdown, with headings from level 2 down: what the project does; its languages and frameworks; each module with its path and its job; how a request or a command flows through them; how to build, run and test it; and what is unfinished or untested. Say only what you saw in the files, and name them.`;

const FEATURES = `Its key "features" lists the behaviours that the code already has, each one that a user or a caller can observe. Give each an id such as cart.add-item, and two to five criteria that state an input and its exact result. Where an existing test proves one, write the criterion as exactly run: \`command\`. ${FEATURES_FORMAT}`;

const AS_CLAIMED = { skipKnown: true, fields: { status: "passing", origin: "init-auto" } } as const;

export interface Analysis {
  agent: string;
  file: string;
  /** What `--claim` entered. */
  claimed: Merged | null;
}

export async function analyze(
  session: Session,
  { output, claim, agent: named }: { output?: string; claim?: boolean; agent?: string },
): Promise<Analysis> {
  const { project, setting } = lookAround(session, AS_CLAIMED);
  const file = path.resolve(session.cwd, output ?? path.join(project.root, "docs/ARCHITECTURE.md"));
  const name = path.relative(session.cwd, file);
  if (!/\.(md|markdown|txt)$/i.test(file)) {
    throw new Failure("invalid", `"${output}" is not a Markdown file.`, "Name one that ends in .md.");
  }
  const present = (): TextFile => readText(file, name) ?? { text: "", bom: false };
  untouchedBlock(present().text, name);

  const { agent, value } = await consult<{ survey: string; proposed: Proposed[] }>(session, project, {
    agent: named,
    fields: { survey: { type: "string" }, ...(claim && { features: FEATURES_SCHEMA }) },
    byHand: "Or write the survey yourself.",
    prompt: () => (claim ? [SURVEY, FEATURES, describeExisting(setting.existing)].join("\n\n") : SURVEY),
    judge(answer) {
      const survey = typeof answer.survey === "string" ? plain(answer.survey).trim() : "";
      const { proposed, faults } = readProposal(claim ? answer.features : []);
      const made = draft(proposed, setting);
      if (!survey) faults.push('"survey" holds no text');
      return { value: { survey, proposed }, faults: [...faults, ...made.faults], flaws: made.flaws };
    },
  });

  // Read again: someone may have written in it while the model was thinking.
  const document = present();
  writeFile(file, { ...document, text: withSurveyBlock(document.text, maskSecrets(value.survey), name) });
  return { agent, file: name, claimed: claim ? await merge(session, value.proposed, AS_CLAIMED) : null };
}
