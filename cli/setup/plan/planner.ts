import fs from "node:fs";
import path from "node:path";
import { Change } from "../../gate/change/change";
import { Copy } from "../../gate/change/copy";
import { buildTree } from "../../gate/change/trees";
import { reviewerFiles } from "../../gate/guard/guard";
import { makeCopy, secretFiles } from "../../gate/review/copy";
import { readConfig, rootLayerOf } from "../../project/config";
import { findRootFile } from "../../project/config-root";
import type { Project } from "../../project/project";
import type { Session } from "../../project/session";
import { type Agent, locateAgent, resolveAgent } from "../../providers/agent";
import { ask } from "../../providers/ask";
import { Failure, unlessMissing } from "../../system/errors";
import { withScratchFolder } from "../../system/files";
import { emptyTree, git, gitList } from "../../system/git";
import { jsonObjectsIn } from "../../system/json-in-text";
import { clip, someOf } from "../../system/text";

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

/** The form of schema that every CLI accepts. */
export function closedObject(properties: Record<string, object>): object {
  return { type: "object", properties, required: Object.keys(properties), additionalProperties: false };
}

export function bullets(items: readonly string[], limit = 10): string {
  const shown = items.slice(0, limit).map((item) => `- ${clip(item, 1000)}`);
  return [...shown, ...(items.length > limit ? [`- and ${items.length - limit} more`] : [])].join("\n");
}

const MAX_BYTES = 1024 * 1024;
/** Where there is no repository, there is seldom an ignore file either. */
const INSTALLED = ["node_modules", ".venv", "venv", "__pycache__", "target"];

/** A project as a planner may see it. */
interface ProjectCopy {
  files: string[];
  /** Resets the copy, which the last agent may have changed, and returns its folder. */
  freshFor: (agent: Agent) => Promise<string>;
}

/** The snapshot goes into a repository of its own in `scratch`: the project may have none, and must not change. */
function copyOf({ root, repository: own }: Project, scratch: string): ProjectCopy {
  const top = path.join(scratch, "store", path.basename(root) || "project");
  const gitDir = path.join(top, ".git");
  const repository = { top, gitDir, commonDir: gitDir };
  fs.mkdirSync(top, { recursive: true });
  git(top, ["init", "--quiet", "--template="]);
  git(top, ["config", "core.worktree", root]);

  const list = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
  const names = own ? gitList(root, list) : gitList(top, [...list, ...INSTALLED.map((name) => `--exclude=${name}/`)]);
  const files = [...new Set(names)].filter((file) => isSmallFile(path.join(root, file)));
  const tree = buildTree(repository, (index) => index.update(["--add"], files));
  // Against an empty base every file counts as changed, so every file is searched for secrets.
  const change = new Change(repository, emptyTree(top), tree, () => false);
  const secrets = secretFiles(change);
  const copy = new Copy(repository, scratch);
  return {
    files,
    async freshFor(agent: Agent): Promise<string> {
      await makeCopy(change, copy, secrets, []);
      for (const file of reviewerFiles([agent], "")) {
        const source = path.join(root, file);
        if (file.length <= 255 && isSmallFile(source)) fs.cpSync(source, path.join(copy.top, file));
      }
      return copy.top;
    },
  };
}

/** Also false for a path through a symbolic link, which git refuses to add. */
function isSmallFile(file: string): boolean {
  const stats = unlessMissing(() => fs.lstatSync(file));
  return stats?.isFile() === true && stats.size <= MAX_BYTES && fs.realpathSync.native(file) === file;
}
