import type { Briefing, Request } from "../../project/layout";
import { DEEP_BUDGET, DEFAULT_BUDGET, type Fitted, fitWithin, MIN_BUDGET } from "../../project/sections";
import type { Session } from "../../project/session";
import { Failure } from "../../system/errors";
import { noLayout } from "../no-layout";
import { LAYOUTS } from "./layouts";

export type ContextOptions = Partial<Pick<Request, "budget" | "thread" | "deep" | "direct" | "host">>;

export interface ContextResult extends Fitted {
  budget: number;
  /** `<project>/<name>`, where a workstream was loaded. */
  workstream: string | null;
}

/** What a fresh conversation needs to know, within a budget of characters. */
export async function context(session: Session, options: ContextOptions = {}): Promise<ContextResult> {
  const { budget = options.deep ? DEEP_BUDGET : DEFAULT_BUDGET } = options;
  if (budget < MIN_BUDGET)
    throw new Failure("invalid", `A budget of ${budget} characters holds nothing.`, `Give ${MIN_BUDGET} or more.`);

  const request: Request = { ...options, session, budget };
  const briefings: Briefing[] = [];
  for (const { detect, load } of LAYOUTS) {
    const root = detect(request);
    if (root === undefined) continue;
    const briefing = await (await load()).briefing(root, request);
    if (briefing.stream !== undefined) request.stream = briefing.stream;
    briefings.push(briefing);
  }
  if (briefings.length === 0) throw noLayout(session.cwd);

  const ending = briefings.map(({ closing }) => (closing ? `\n\n${closing}` : "")).join("");
  const sections = briefings.flatMap((briefing) => briefing.sections);
  const { text, leftOut } = fitWithin(sections, budget - ending.length);
  return { text: (text + ending).trim(), leftOut, budget, workstream: request.stream ?? null };
}
