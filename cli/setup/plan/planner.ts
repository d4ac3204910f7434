import path from "node:path";
import { readConfig } from "../../project/config";
import type { Project } from "../../project/project";
import type { Session } from "../../project/session";
import { type Agent, locateAgent, resolveAgent } from "../../providers/agent";
import { ask } from "../../providers/ask";
import { Failure } from "../../system/errors";
import { withScratchFolder } from "../../system/files";
import { jsonObjectsIn } from "../../system/json-in-text";
import { clip, someOf } from "../../system/text";
import { viewOf } from "./view";

export interface Consultation<T> {
  /** `--agent`: ask this one and no other. */
  agent?: string;
  /** Given the project's files. */
  prompt: (files: readonly string[]) => string;
  /** The answer's fields, as JSON Schema. The first tells the answer from any other JSON in the reply. */
  fields: Record<string, object>;
  judge: (answer: Record<string, unknown>) => Judgement<T>;
  /** What the user can do when no agent helps. */
  byHand: string;
}

export interface Judgement<T> {
  value?: T;
  /** These rule the answer out. */
  faults: string[];
  /** These are worth one more try, and are then put up with. */
  flaws?: string[];
}

/** Puts a question to the first agent that answers, and sends a faulty answer back once. It writes nothing. */
export function consult<T>(
  session: Session,
  project: Project,
  question: Consultation<T>,
): Promise<{ agent: string; value: T }> {
  const config = readConfig(project);
  const names = question.agent === undefined ? [config.implementer, ...config.reviewers] : [question.agent];
  const agents = [...new Set(names)].map((name) => resolveAgent(name, config.agents));
  const silent = new Map<Agent, string>();

  return withScratchFolder(async (scratch) => {
    const view = viewOf(project, scratch);
    const hear = async (prompt: string): Promise<Judgement<T> & { agent: string; text: string }> => {
      for (const agent of agents.filter((each) => !silent.has(each))) {
        const isInstalled = locateAgent(agent, project.root) !== undefined;
        if (isInstalled) session.progress(`Asking ${agent.name}`);
        const reply = await ask(agent, {
          role: "planner",
          prompt,
          // An absent agent is only asked for its remedy, which needs no copy.
          folder: isInstalled ? await view.freshFor(agent) : scratch,
          schema: closed(question.fields),
          timeoutSeconds: config.timeouts.review,
          logFile: path.join(scratch, "planner.log"),
        });
        if (reply.ok) {
          const text = reply.text.replaceAll(prompt.trim(), "");
          return { ...judged(text, question), agent: agent.name, text };
        }
        if (isInstalled) session.progress(`${agent.name}: ${reply.detail}`);
        silent.set(agent, `  ${agent.name}: ${reply.detail}`);
      }
      const remedy = `Mend one of those, or name another with --agent. ${question.byHand}`;
      throw new Failure("unavailable", ["No agent answered.", ...silent.values()].join("\n"), remedy);
    };

    const prompt = question.prompt(view.files);
    let heard = await hear(prompt);
    const objections = [...heard.faults, ...(heard.flaws ?? [])];
    if (objections.length > 0) {
      session.progress(`Sending the answer back: ${someOf(objections, 2)}`);
      const last = `## Your last answer\n\n${clip(heard.text.trim(), 100_000)}`;
      const order = `## What is wrong with it\n\n${bullets(objections, 100)}\n\nGive the whole answer again, corrected.`;
      heard = await hear([prompt, last, order].join("\n\n"));
    }
    if (heard.faults.length === 0 && heard.value !== undefined) return { agent: heard.agent, value: heard.value };
    throw new Failure(
      "unavailable",
      `The second answer, from ${heard.agent}, cannot be used either. Nothing was written.\n${bullets(heard.faults)}`,
      `Try again, or name another agent with --agent. ${question.byHand}`,
    );
  });
}

function judged<T>(text: string, { fields, judge }: Consultation<T>): Judgement<T> {
  const [key = ""] = Object.keys(fields);
  const answer = jsonObjectsIn(text).findLast(({ value }) => key in value);
  return answer ? judge(answer.value) : { faults: [`the answer holds no complete JSON object with "${key}"`] };
}

/** The form of schema that every CLI accepts. */
export function closed(properties: Record<string, object>): object {
  return { type: "object", properties, required: Object.keys(properties), additionalProperties: false };
}

export function bullets(items: readonly string[], limit = 10): string {
  const shown = items.slice(0, limit).map((item) => `- ${clip(item, 1000)}`);
  return [...shown, ...(items.length > limit ? [`- and ${items.length - limit} more`] : [])].join("\n");
}
