import fs from "node:fs";
import path from "node:path";
import { type Agent, locateAgent, vendorThatAnswered } from "../../providers/agent";
import { ask, environmentOf } from "../../providers/ask";
import { countVendors, isIndependent, UNKNOWN_VENDOR } from "../../providers/vendors";
import { commandOf } from "../../tasks/feature";
import type { PassedOver, Review } from "../../tasks/receipt";
import { type Copy, withCopy } from "../change/copy";
import { reviewerFiles } from "../guard/guard";
import type { Progress } from "../verdict";
import { isRejection, readAnswer } from "./answer";
import { answerPaths } from "./answer-paths";
import { ANSWER_SCHEMA } from "./answer-schema";
import { makeCopy, secretFiles } from "./copy";
import { type ObjectionRules, weighObjections } from "./objections";
import { type Brief, composeRequest, type Request } from "./prompt";

export interface Panel {
  reviewers: readonly Agent[];
  /** The vendors of those who did the work; empty where unknown. */
  implementers: readonly string[];
  /** How many vendors must approve; one by default. */
  wanted?: number;
  requireIndependent?: boolean;
  rules: ObjectionRules;
  /** A scratch copy to reuse, which saves writing every file again. */
  copy?: Copy;
  timeoutSeconds: number;
  logFolder: string;
  progress: Progress;
}

export interface ReviewResult {
  reviews: Review[];
  passedOver: PassedOver[];
}

/**
 * Asks reviewers in turn until enough have answered, continuing an earlier review of the same files. A rejection
 * is final. The next reviewer is asked only if one gives no usable answer.
 */
export async function review(brief: Brief, panel: Panel, earlier: readonly Review[] = []): Promise<ReviewResult> {
  const { copy } = panel;
  if (!copy) return withCopy(brief.change.repository, (fresh) => review(brief, { ...panel, copy: fresh }, earlier));

  const reviews = [...earlier];
  const passedOver: PassedOver[] = [];
  const secrets = secretFiles(brief.change);
  const request = composeRequest(brief, secrets);
  for (const agent of inOrder(panel.reviewers, panel.implementers)) {
    if (isSettled(reviews, panel.wanted)) break;
    const isKnown = agent.vendor !== UNKNOWN_VENDOR;
    if (reviews.some(({ reviewer, vendor }) => reviewer === agent.name || (isKnown && vendor === agent.vendor)))
      continue;
    const answer = ruledOut(agent, panel) ?? (await askOne(agent, { brief, panel, request, secrets, copy }));
    if ("why" in answer) passedOver.push(answer);
    else reviews.push(answer);
  }
  return { reviews, passedOver };
}

/** Whether no further reviewer needs to be asked. */
export function isSettled(reviews: readonly Review[], wanted = 1): boolean {
  return countVendors(reviews) >= wanted || reviews.some(isRejection);
}

function ruledOut({ name, vendor }: Agent, { requireIndependent, implementers }: Panel): PassedOver | undefined {
  const independent = isIndependent(vendor, implementers);
  if (!requireIndependent || independent) return undefined;
  const passOver = (why: string, detail: string): PassedOver => ({ reviewer: name, why, detail });
  if (independent === false)
    return passOver("same-vendor", "it is of the implementer's vendor, which review.requireIndependent forbids");
  const unknown = (who: string): string => `review.requireIndependent is set, and ${who} is unknown`;
  if (implementers.length === 0)
    return passOver(
      "unknown-implementer",
      `${unknown("the implementer")}: name it in FOREMAN_IMPLEMENTER (such as \`human\`)`,
    );
  return vendor === UNKNOWN_VENDOR
    ? passOver("unknown-vendor", `${unknown("its vendor")}: set agents.${name}.model or agents.${name}.vendor`)
    : passOver(
        "unknown-implementer",
        `${unknown("the vendor of an implementer's model")}: before a claim, set that agent's model, or name the vendor in FOREMAN_IMPLEMENTER`,
      );
}

/** The implementer's vendor moves to the end, and a vendor that may be the same moves to just before it. */
export function inOrder(reviewers: readonly Agent[], implementers: readonly string[]): Agent[] {
  const rank = ({ vendor }: Agent): number => [true, null, false].indexOf(isIndependent(vendor, implementers));
  return reviewers.toSorted((a, b) => rank(a) - rank(b));
}

interface Case {
  brief: Brief;
  panel: Panel;
  request: Request;
  secrets: ReadonlySet<string>;
  copy: Copy;
}

async function askOne(agent: Agent, { brief, panel, request, secrets, copy }: Case): Promise<Review | PassedOver> {
  const { change, prefix } = brief;
  const passOver = (why: string, detail: string): PassedOver => ({ reviewer: agent.name, why, detail });
  if (!locateAgent(agent, path.join(change.repository.top, prefix))) return passOver("absent", "it is not installed");

  panel.progress(`Asking ${agent.name} to review`);
  makeCopy(change, copy, secrets, reviewerFiles([agent], prefix));
  const folder = path.join(copy.top, prefix);
  fs.mkdirSync(folder, { recursive: true });
  for (const [name, text] of Object.entries(request.parts)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), text);
  }
  for (const [name, source] of Object.entries(request.screenshots)) fs.cpSync(source, path.join(folder, name));
  const started = Date.now();
  const reply = await ask(agent, {
    role: "reviewer",
    prompt: request.prompt,
    folder,
    feature: brief.feature.id,
    schema: ANSWER_SCHEMA,
    timeoutSeconds: panel.timeoutSeconds,
    logFile: path.join(panel.logFolder, `review-${agent.name.replace(/\W+/g, "-")}.log`),
  });
  const durationMs = Date.now() - started;
  const reading = readAnswer(reply.text, {
    prompt: request.prompt,
    env: environmentOf(agent),
    indexes: brief.criteria.flatMap((criterion, at) => (commandOf(criterion) ? [] : at + 1)),
    ...answerPaths(change, copy.top, prefix),
  });
  if (reading.kind === "unreadable")
    return reply.ok ? passOver("unreadable", reading.detail) : passOver(reply.why, reply.detail);
  const answer = await weighObjections(reading.answer, panel.rules);
  const vendor = vendorThatAnswered(agent, reply.ok ? reply.model : null);
  // A reviewer that said no and then crashed has still said no. An approval has to be whole.
  if (!isRejection(answer)) {
    if (!reply.ok) return passOver(reply.why, reply.detail);
    if (reading.kind === "rejection" && reading.fault) return passOver("unreadable", reading.fault);
    const forbidden = ruledOut({ ...agent, vendor }, panel);
    if (forbidden) return forbidden;
  }
  const isEdited = (id: string): boolean => brief.editedFeatures?.some((feature) => feature.id === id) ?? false;
  return {
    reviewer: agent.name,
    vendor,
    model: reply.ok ? reply.model : null,
    independent: isIndependent(vendor, panel.implementers),
    delivery: Object.keys(request.parts).length > 0 ? "files" : "prompt",
    ...answer,
    contradicts: answer.contradicts.filter(({ feature }) => isEdited(feature)),
    durationMs,
    ...reply.usage,
  };
}
