import type { Config } from "../project/config";
import { shellWord } from "../system/text";
import { type Agent, allAgents, locateAgent, servesManyVendors } from "./agent";
import { UNKNOWN_VENDOR } from "./vendors";

/** The agents worth listing. A CLI for many vendors is never asked by default, so it is left out unless installed or named. */
export function listedAgents({ agents, reviewers, implementer }: Config, cwd: string): Agent[] {
  const named = [reviewers, implementer].flat();
  return allAgents(agents).filter(
    (agent) => !servesManyVendors(agent) || named.includes(agent.name) || locateAgent(agent, cwd),
  );
}

interface Suggestion {
  name: string;
  message: string;
  remedy: string;
}

/** How to get more out of the installed CLIs that serve many vendors. */
export function reviewerSuggestions({ agents, reviewers }: Config, cwd: string): Suggestion[] {
  const installed = allAgents(agents).filter((agent) => servesManyVendors(agent) && locateAgent(agent, cwd));
  return installed.flatMap(({ name, vendor }) => {
    const choose = vendor === UNKNOWN_VENDOR ? [`\`foreman config agents.${name}.model <model>\``] : [];
    if (!reviewers.includes(name)) {
      const steps = [...choose, `\`foreman config reviewers ${shellWord([...reviewers, name].join(","))}\``];
      const message = `${name} is installed, and could review with a model of another vendor.`;
      return { name, message, remedy: `Run ${steps.join(", then ")}.` };
    }
    const message = `The vendor of ${name}'s model is unknown, so it cannot be counted on as an independent reviewer.`;
    const remedy = `Run ${choose}. If the model's name does not show who made it, also set agents.${name}.vendor.`;
    return vendor === UNKNOWN_VENDOR ? { name, message, remedy } : [];
  });
}
