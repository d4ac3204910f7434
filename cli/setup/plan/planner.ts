import path from "node:path";
import { readConfig, rootLayerOf } from "../../project/config";
import { findRootFile } from "../../project/config-root";
import type { Project } from "../../project/project";
import type { Session } from "../../project/session";
import { type Agent, locateAgent, resolveAgent } from "../../providers/agent";
import { ask } from "../../providers/ask";
import { closedObject } from "../../providers/provider";
import { Failure } from "../../system/errors";
import { withScratchFolder } from "../../system/files";
import { jsonObjectsIn } from "../../system/json-in-text";
import { clip, someOf } from "../../system/text";
import { copyOf } from "./project-copy";

interface PlannerRequest<T> {
  /** `--agent`: ask this one and no other. */
  agent?: string;
  /** Given the project's files. */
  prompt: (files: readonly string[]) => string;
  /** The answer's fields, as JSON Schema. The first field identifies the answer among other JSON in the reply. */
  fields: Record<string, object>;
  validate: (answer: Record<string, unknown>) => CheckedAnswer<T>;
  /** What the user can do when no agent helps. */
  byHand: string;
}

interface CheckedAnswer<T> {
  value?: T;
  /** Errors: the answer cannot be used. */
  faults: string[];
  /** The planner is asked once to fix these. If they remain, the answer is still used. */
  warnings?: string[];
}

/** Asks each agent in turn until one answers. An invalid answer is sent back once for correction. Writes nothing. */
export function askPlanner<T>(
  session: Session,
  project: Project,
  question: PlannerRequest<T>,
): Promise<{ agent: string; value: T }> {
  // The planner's copy has only the project's own files, so the root's are named by their full paths.
  const found = findRootFile(project);
  const config = readConfig(project, found && rootLayerOf({ ...found, inRepository: undefined }));
  // Of several implementers, the last is the one for hard work.
  const names =
    question.agent === undefined ? [...[config.implementer].flat().reverse(), ...config.reviewers] : [question.agent];
  const agents = [...new Set(names)].map((name) => resolveAgent(name, config.agents));
  const failedAgents = new Map<Agent, string>();

  return withScratchFolder(async (scratch) => {
    const projectCopy = copyOf(project, scratch);
    const askAgents = async (prompt: string): Promise<CheckedAnswer<T> & { agent: string; text: string }> => {
      for (const agent of agents.filter((each) => !failedAgents.has(each))) {
        const isInstalled = locateAgent(agent, project.root) !== undefined;
        if (isInstalled) session.progress(`Asking ${agent.name}`);
        const reply = await ask(agent, {
          role: "planner",
          prompt,
          // For an agent that is not installed, `ask` only returns the error, so no copy is needed.
          folder: isInstalled ? await projectCopy.freshFor(agent) : scratch,
          schema: closedObject(question.fields),
          timeoutSeconds: config.timeouts.review,
          logFile: path.join(scratch, "planner.log"),
        });
        if (reply.ok) {
          const text = reply.text.replaceAll(prompt.trim(), "");
          return { ...validated(text, question), agent: agent.name, text };
        }
        if (isInstalled) session.progress(`${agent.name}: ${reply.detail}`);
        failedAgents.set(agent, `  ${agent.name}: ${reply.detail}`);
      }
      const remedy = `Fix one of those, or name another with --agent. ${question.byHand}`;
      throw new Failure("unavailable", ["No agent answered.", ...failedAgents.values()].join("\n"), remedy);
    };

    const prompt = question.prompt(projectCopy.files);
    let answer = await askAgents(prompt);
    const objections = [...answer.faults, ...(answer.warnings ?? [])];
    if (objections.length > 0) {
      session.progress(`Sending the answer back: ${someOf(objections, 2)}`);
      const last = `## Your last answer\n\n${clip(answer.text.trim(), 100_000)}`;
      const order = `## What is wrong with it\n\n${bullets(objections, 100)}\n\nGive the whole answer again, corrected.`;
      answer = await askAgents([prompt, last, order].join("\n\n"));
    }
    if (answer.faults.length === 0 && answer.value !== undefined) return { agent: answer.agent, value: answer.value };
    throw new Failure(
      "unavailable",
      `The second answer, from ${answer.agent}, cannot be used either. Nothing was written.\n${bullets(answer.faults)}`,
      `Try again, or name another agent with --agent. ${question.byHand}`,
    );
  });
}

function validated<T>(text: string, { fields, validate }: PlannerRequest<T>): CheckedAnswer<T> {
  const [key = ""] = Object.keys(fields);
  const answer = jsonObjectsIn(text).findLast(({ value }) => key in value);
  return answer ? validate(answer.value) : { faults: [`the answer holds no complete JSON object with "${key}"`] };
}

export function bullets(items: readonly string[], limit = 10): string {
  const shown = items.slice(0, limit).map((item) => `- ${clip(item, 1000)}`);
  return [...shown, ...(items.length > limit ? [`- and ${items.length - limit} more`] : [])].join("\n");
}
