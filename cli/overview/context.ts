import {
  type ContextPart,
  type ContextRequest,
  DEEP_BUDGET,
  DEFAULT_BUDGET,
  type Fitted,
  fitWithin,
  MIN_BUDGET,
} from "../project/context";
import type { Session } from "../project/session";
import { Failure } from "../system/errors";
import { contextLayouts, isAtWorkspaceRoot, noLayout } from "./layouts";

export type ContextOptions = Partial<Pick<ContextRequest, "budget" | "thread" | "deep" | "direct" | "host">>;

export interface ContextResult extends Fitted {
  budget: number;
  /** `<project>/<name>`, where a workstream was loaded. */
  workstream: string | null;
}

/** What a new conversation needs to know, within a budget of characters. */
export async function context(session: Session, options: ContextOptions = {}): Promise<ContextResult> {
  const { budget = options.deep ? DEEP_BUDGET : DEFAULT_BUDGET } = options;
  if (budget < MIN_BUDGET)
    throw new Failure("invalid", `A budget of ${budget} characters is too small.`, `Give ${MIN_BUDGET} or more.`);

  const request: ContextRequest = { ...options, session, budget };
  const parts = isForOwner(request)
    ? await (await import("./owner-context")).ownerParts(request)
    : await partsFor(request);
  if (parts.length === 0) throw noLayout(session.cwd);

  const ending = parts.map(({ closing }) => (closing ? `\n\n${closing}` : "")).join("");
  const sections = parts.flatMap((part) => part.sections);
  const { text, leftOut } = fitWithin(sections, budget - ending.length);
  return { text: (text + ending).trim(), leftOut, budget, workstream: request.stream ?? null };
}

async function partsFor(request: ContextRequest): Promise<ContextPart[]> {
  const parts: ContextPart[] = [];
  for (const { root, context: load } of contextLayouts(request)) {
    const part = await (await load()).contextPart(root, request);
    if (part.stream !== undefined) request.stream = part.stream;
    parts.push(part);
  }
  return parts;
}

/** The owner is whoever asks at the root, and is no agent and in no thread. */
function isForOwner({ session, thread, host, direct }: ContextRequest): boolean {
  const isOther = session.agent ?? thread ?? session.hostThread ?? host;
  return isOther === undefined && !direct && !session.isImplementer && isAtWorkspaceRoot(session);
}
