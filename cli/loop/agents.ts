import type { Agent } from "../providers/agent";
import { billedKey } from "../providers/agent";
import { loginState } from "../providers/ask";
import { isIndependent } from "../providers/vendors";
import { Failure } from "../system/errors";
import { type Feature, tierOf } from "../tasks/feature";
import { type RunContext, reviewersOf } from "./run";

/** Stops a run whose implementers or reviewers cannot work, and warns of an API key that would be billed. */
export async function requireAgents(run: RunContext, asked: readonly Feature[]): Promise<void> {
  const { implementers, config, home, emit } = run;
  const needsReview = asked.some((feature) => tierOf(feature, config.tier) !== "light");
  const vendors = implementers.map(({ vendor }) => vendor);
  const reviewers = needsReview
    ? reviewersOf(run).filter(({ vendor }) => !config.review.requireIndependent || isIndependent(vendor, vendors))
    : [];
  const agents = [...new Map([...implementers, ...reviewers].map((agent) => [agent.name, agent])).values()];
  const logins = new Map(
    await Promise.all(agents.map(async (agent) => [agent.name, await loginState(agent, home.root)] as const)),
  );
  const isOut = ({ name }: Agent): boolean => logins.get(name)?.state === "out";
  const remedy = ({ name }: Agent): string => `${name}: ${logins.get(name)?.remedy}`;

  const implementer = implementers.find(isOut);
  if (implementer)
    throw new Failure(
      "unavailable",
      `The implementer ${implementer.name} is not installed or not logged in.`,
      `${remedy(implementer)}\nOr name another with --implementer.`,
    );
  if (needsReview && reviewers.every(isOut)) {
    throw new Failure(
      "unavailable",
      "No reviewer is installed and logged in.",
      reviewers.map(remedy).join("\n") ||
        "Name one of another vendor: `foreman config reviewers <name>`. With opencode or copilot, also set agents.<name>.model.",
    );
  }
  const { attempts } = run.budget.caps;
  for (const { name } of implementers.slice(attempts))
    emit({ type: "warning", message: `With --attempts ${attempts}, ${name} never gets a turn.` });
  for (const agent of agents.filter((each) => !isOut(each))) {
    const key = billedKey(agent);
    if (key)
      emit({
        type: "warning",
        message: `${key} is set, so ${agent.name} will be billed to that API key and not to a subscription.`,
      });
  }
}
