import { type Config, readConfig } from "../project/config";
import { withFilesFrom } from "../project/config-root";
import type { Session } from "../project/session";
import { type Agent, locateAgent, resolveAgent } from "../providers/agent";
import { Failure } from "../system/errors";
import { count, someOf } from "../system/text";
import { type DrillCase, loadCases } from "./cases";
import { reviewCase } from "./review-case";
import { type CaseResult, type Score, scoreOf } from "./score";

export interface DrillOptions {
  /** Without one, each configured reviewer that is installed. */
  name?: string;
  /** At most this many cases for each reviewer. */
  limit?: number;
}

export interface DrillResult {
  reviewers: (Score & { name: string; vendor: string; cases: CaseResult[] })[];
}

/** After one of these failures, the next call would fail too. */
const LASTING_FAILURES = ["login", "absent", "limit"];

/** Shows reviewers changes whose faults are known, one call at a time, and scores their answers. */
export async function drill(session: Session, { name, limit }: DrillOptions): Promise<DrillResult> {
  const project = session.findProject();
  const config = readConfig(project);
  const agents = installedAgents(name === undefined ? config.reviewers : [name], config, project?.root ?? session.cwd);
  const cases = loadCases().slice(0, limit);
  const names = agents.map((agent) => agent.name).join(", ");
  session.progress(
    `This makes ${count(agents.length * cases.length, "call")} on your own account: ${count(cases.length, "case")} for ${agents.length > 1 ? "each of " : ""}${names}.`,
  );

  const reviewers: DrillResult["reviewers"] = [];
  for (const agent of agents) {
    const results = await drillOne(session, agent, cases, config);
    reviewers.push({ name: agent.name, vendor: agent.vendor, ...scoreOf(cases, results), cases: results });
  }
  return { reviewers };
}

async function drillOne(session: Session, agent: Agent, cases: DrillCase[], config: Config): Promise<CaseResult[]> {
  const results: CaseResult[] = [];
  for (const drillCase of shuffled(cases)) {
    const { id, label, fault = null } = drillCase;
    session.progress(`Asking ${agent.name} to review ${id} (${results.length + 1} of ${cases.length})`);
    const review = await reviewCase(drillCase, agent, config);
    results.push({ id, label, fault, ...review });
    if (LASTING_FAILURES.includes(review.why ?? "")) break;
  }
  return results.sort((a, b) => a.id.localeCompare(b.id));
}

function installedAgents(names: readonly string[], config: Config, root: string): Agent[] {
  const agents = [...new Set(names)].map((name) => withAbsoluteFiles(resolveAgent(name, config.agents), root));
  const installed = agents.filter((agent) => locateAgent(agent, root));
  if (installed.length > 0) return installed;
  throw new Failure(
    "unavailable",
    names.length > 0 ? `There is no reviewer to drill. Not installed: ${someOf(names)}.` : "No reviewer is configured.",
    "Install one and log in, or correct its command. `foreman agents` shows which are found.",
    "no-reviewer",
  );
}

/** A custom agent's command may name files of the user's project, and a case's repository does not have them. */
function withAbsoluteFiles(agent: Agent, root: string): Agent {
  return { ...agent, config: withFilesFrom(root, agent.config) };
}

/** A fixed order would tell a reviewer that counts its calls which cases are faulty. */
function shuffled<T>(items: readonly T[]): T[] {
  return items
    .map((item) => ({ item, rank: Math.random() }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ item }) => item);
}
