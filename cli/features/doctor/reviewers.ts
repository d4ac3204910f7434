import { type Subject, type Symptom, unreadable } from "../../project/findings";
import { locateAgent, resolveAgent } from "../../providers/agent";
import { loginState } from "../../providers/login";
import { someOf } from "../../system/text";

/** One reviewer is enough, so the state of each is only information. */
export async function reviewers({ project, config }: Subject): Promise<Symptom[]> {
  if (!config) return [];
  const path = project.config.name;
  const symptoms: Symptom[] = [];
  const agents = [...new Set(config.reviewers)].flatMap((name) => {
    try {
      return resolveAgent(name, config.agents);
    } catch (error) {
      symptoms.push({ ...unreadable(error, path), kind: "unknown-reviewer" });
      return [];
    }
  });
  const logins = await Promise.all(
    agents.map(async (agent) => ({ agent, ...(await loginState(agent, project.root)) })),
  );
  const ready = logins.filter(({ state }) => state === "in").map(({ agent }) => agent.name);
  const others = ready.length > 0 ? ` Logged in: ${someOf(ready)}.` : "";
  for (const { agent, state, remedy } of logins) {
    if (!remedy) continue;
    const [kind, how] = !locateAgent(agent, project.root)
      ? ["reviewer-absent", "is not installed"]
      : state === "out"
        ? ["reviewer-logged-out", "is not logged in"]
        : ["reviewer-unchecked", "is installed, but only a model call could show whether it is logged in"];
    symptoms.push({ kind, severity: "info", path, message: `The reviewer ${agent.name} ${how}.${others}`, remedy });
  }
  if (logins.every(({ state }) => state === "out")) {
    const message = "No reviewer is installed and logged in, so nothing that needs a review can pass.";
    const remedy = "Set one up, and name it with `foreman config reviewers <name>`.";
    symptoms.push({ kind: "no-reviewer", severity: "warning", path, message, remedy });
  }
  return symptoms;
}
