import type { Section } from "./sections";
import type { Session } from "./session";

export interface Request {
  session: Session;
  budget: number;
  thread?: string;
  deep?: boolean;
  /** Only the user is listening. */
  direct?: boolean;
  /** From a host that keeps a workspace for each agent, and loads some of its files itself. */
  host?: { workspace: string; loaded: string[] };
  /** The workstream that the conversation is about, or `null` where it may see none. Absent, it may see all. */
  stream?: string | null;
}

/** What one layout tells a conversation. Its `stream` holds for the layouts after it. */
export interface Briefing extends Pick<Request, "stream"> {
  sections: Section[];
  /** A short line that ends the text, whatever else is left out. */
  closing?: string;
}

export interface Layout {
  /** The layout's top folder, if the caller is in one. */
  detect: (request: Request) => string | undefined;
  load: () => Promise<{ briefing: (root: string, request: Request) => Promise<Briefing> }>;
}
