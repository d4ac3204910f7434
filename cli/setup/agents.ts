import { inOrder } from "../gate/review/review";
import { readConfig } from "../project/config";
import type { Session } from "../project/session";
import { type Agent, implementerVendors, locateAgent, resolveAgent } from "../providers/agent";
import { listedAgents, reviewerSuggestions } from "../providers/listing";

export interface AgentsResult {
  agents: { name: string; vendor: string; installed: boolean; path: string | null; model: string | null }[];
  /** The order in which reviewers would be asked about this caller's work. */
  reviewers: string[];
  implementerVendors: string[];
  suggestions: { name: string; message: string; remedy: string }[];
}

/** Works outside a project too, with the user's settings. */
export function agents(session: Session): AgentsResult {
  const project = session.findProject();
  const config = readConfig(project);
  const vendors = implementerVendors(config.agents, session.implementer);
  const cwd = project?.root ?? session.cwd;
  const describe = (agent: Agent): AgentsResult["agents"][number] => {
    const path = locateAgent(agent, cwd) ?? null;
    return {
      name: agent.name,
      vendor: agent.vendor,
      installed: path !== null,
      path,
      model: agent.config.model ?? null,
    };
  };
  const reviewers = inOrder(
    config.reviewers.map((name) => resolveAgent(name, config.agents)),
    vendors,
  );
  return {
    agents: listedAgents(config, cwd).map(describe),
    reviewers: reviewers.map(({ name }) => name),
    implementerVendors: vendors,
    suggestions: reviewerSuggestions(config, cwd),
  };
}
