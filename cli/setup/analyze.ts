import path from "node:path";
import type { Session } from "../project/session";
import { digest } from "../system/digest";
import { Failure } from "../system/errors";
import { readText, type TextFile, writeFile } from "../system/files";
import { maskSecrets } from "../system/secrets";
import { plain } from "../system/text";
import { draft } from "./plan/draft";
import { type Merged, merge, readTarget } from "./plan/merge";
import { askPlanner } from "./plan/planner";
import { describeExisting, FEATURES_FORMAT, FEATURES_SCHEMA, type Proposed, readProposal } from "./plan/proposal";

const SURVEY = `Survey the codebase in this folder for a programmer who is new to it. You change no file.

Answer with one JSON object. Its key "survey" holds Markdown, with headings from level 2 down: what the project does; its languages and frameworks; each module with its path and its job; how a request or a command flows through them; how to build, run and test it; and what is unfinished or untested. Say only what you saw in the files, and name them.`;

const FEATURES = `Its key "features" lists the behaviours that the code already has, each one that a user or a caller can observe. Give each an id such as cart.add-item, and two to five criteria that state an input and its exact result. Where an existing test proves one, write the criterion as exactly run: \`command\`. ${FEATURES_FORMAT}`;

const AS_UNVERIFIED = { skipKnown: true, fields: { status: "passing", origin: "init-auto" } } as const;

export interface Analysis {
  agent: string;
  file: string;
  /** The features that `--claim` added to the list. */
  claimed: Merged | null;
}

export async function analyze(
  session: Session,
  { output, claim, agent: named }: { output?: string; claim?: boolean; agent?: string },
): Promise<Analysis> {
  const { project, context } = readTarget(session, AS_UNVERIFIED);
  const file = path.resolve(session.cwd, output ?? path.join(project.root, "docs/ARCHITECTURE.md"));
  const name = path.relative(session.cwd, file);
  if (!/\.(md|markdown|txt)$/i.test(file)) {
    throw new Failure("invalid", `"${output}" is not a Markdown file.`, "Name one that ends in .md.");
  }
  const present = (): TextFile => readText(file, name) ?? { text: "", bom: false };
  untouchedBlock(present().text, name);

  const { agent, value } = await askPlanner<{ survey: string; proposed: Proposed[] }>(session, project, {
    agent: named,
    fields: { survey: { type: "string" }, ...(claim && { features: FEATURES_SCHEMA }) },
    byHand: "Or write the survey yourself.",
    prompt: () => (claim ? [SURVEY, FEATURES, describeExisting(context.existing)].join("\n\n") : SURVEY),
    validate(answer) {
      const survey = typeof answer.survey === "string" ? plain(answer.survey).trim() : "";
      const { proposed, faults } = readProposal(claim ? answer.features : []);
      const made = draft(proposed, context);
      if (!survey) faults.push('"survey" holds no text');
      return { value: { survey, proposed }, faults: [...faults, ...made.faults], warnings: made.warnings };
    },
  });

  // Read again: someone may have written in it while the model was thinking.
  const document = present();
  writeFile(file, { ...document, text: withSurveyBlock(document.text, maskSecrets(value.survey), name) });
  return { agent, file: name, claimed: claim ? await merge(session, value.proposed, AS_UNVERIFIED) : null };
}

const MARKER = /<!--\s*foreman:survey\b/g;
const BLOCK = /<!-- foreman:survey begin (\w+) -->(.*)<!-- foreman:survey end -->/s;

/** The document with this survey between our markers. The first marker holds a hash, to detect edits by hand. */
export function withSurveyBlock(document: string, survey: string, name: string): string {
  const eol = document.includes("\r\n") ? "\r\n" : "\n";
  const body = survey.replace(MARKER, "<!-- survey").trim();
  const lines = [
    `<!-- foreman:survey begin ${hashOf(body)} -->`,
    "",
    ...body.split("\n"),
    "",
    "<!-- foreman:survey end -->",
  ];
  const old = untouchedBlock(document, name);
  if (old) return document.slice(0, old.index) + lines.join(eol) + document.slice(old.index + old[0].length);
  const gap = document === "" ? "" : eol.repeat(document.endsWith("\n") ? 1 : 2);
  return document + gap + lines.join(eol) + eol;
}

/** Our block, if there is one. It throws if the block was edited by hand. */
function untouchedBlock(document: string, name: string): RegExpExecArray | undefined {
  const markers = document.match(MARKER)?.length ?? 0;
  if (markers === 0) return undefined;
  const block = markers === 2 ? BLOCK.exec(document) : null;
  if (block && block[1] === hashOf(block[2] ?? "")) return block;
  throw new Failure(
    "refused",
    `The survey in ${name}, or its markers, was edited by hand. Nothing was written.`,
    "Delete the foreman:survey markers to keep that text as your own, or name another file.",
  );
}

/** Ignores white space, because git and formatters change line endings and wrapping. */
function hashOf(body: string): string {
  return digest([body.replace(/\s+/g, " ").trim()]);
}
