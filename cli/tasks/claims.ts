import fs from "node:fs";
import path from "node:path";
import * as z from "zod/mini";
import { type Project, treeName, withProjectLock } from "../project/project";
import type { Session } from "../project/session";
import { Failure } from "../system/errors";
import { readJson, writeJson } from "../system/json";
import { ANONYMOUS, type Feature, sameName, UNNAMED } from "./feature";
import { recentEntries } from "./log";

/** A claim that is not renewed expires after this time. */
export const CLAIM_EXPIRY_MS = 24 * 60 * 60 * 1000;

const claimSchema = z.object({
  /** The project's prefix: a repository may hold several. */
  project: z.string(),
  feature: z.string(),
  /** With no name, the claim belongs to the working tree. */
  agent: z.nullable(z.string()),
  tree: z.string(),
  folder: z.string(),
  since: z.string(),
  touched: z.string(),
  /** The Claude Code conversation that last worked on it. */
  conversation: z.optional(z.string()),
  /** The conversation that was already reminded to write a note. Each gets only one reminder. */
  reminded: z.optional(z.string()),
  /** The last thing that the holder did was to write a note. */
  noted: z.optional(z.boolean()),
});
export type Claim = z.infer<typeof claimSchema>;

const fileSchema = z.object({ version: z.literal(1), claims: z.array(claimSchema) });

/** The active claims of a repository, as one caller sees them. */
export class Claims {
  readonly agent: string | undefined;
  private readonly conversation: string | undefined;
  private readonly tree: string;
  private readonly file: string;

  constructor(
    private readonly project: Project,
    caller?: Pick<Session, "agent" | "conversation">,
    /** The backlog, which may show claims that were made by other means. */
    private readonly features: readonly Feature[] = [],
  ) {
    this.agent = caller?.agent;
    this.conversation = caller?.conversation;
    this.tree = treeName(project.repository);
    this.file = path.join(project.shared, "claims.json");
  }

  /** The claims on this project's features. */
  all(): Claim[] {
    return this.active().filter((claim) => claim.project === this.project.prefix);
  }

  mine(): Claim | undefined {
    return this.all().find((claim) => this.isMine(claim));
  }

  /** Every claim on this working tree, of any project. */
  inThisTree(): Claim[] {
    return this.active().filter((claim) => claim.tree === this.tree);
  }

  /** The features that others hold, and who holds each. */
  taken(): Map<string, string> {
    const all = this.all();
    const written = this.features.flatMap(({ id, claimedBy }) => {
      if (claimedBy === undefined) return [];
      const isOurs =
        claimedBy === UNNAMED
          ? all.some(({ feature }) => feature === id)
          : sameName(claimedBy, this.agent ?? ANONYMOUS);
      return isOurs ? [] : [[id, claimedBy] as const];
    });
    const others = all.filter((claim) => !this.isMine(claim));
    return new Map([...written, ...others.map((claim) => [claim.feature, describeHolder(claim)] as const)]);
  }

  isMine(claim: Claim): boolean {
    if (claim.project !== this.project.prefix) return false;
    return this.agent === undefined ? claim.agent === null && claim.tree === this.tree : claim.agent === this.agent;
  }

  /** Takes or renews the caller's one claim. */
  hold(feature: string): void {
    this.change((claims) => {
      const now = new Date().toISOString();
      const { since = now, reminded } = claims.find((claim) => this.isMine(claim) && claim.feature === feature) ?? {};
      const { prefix: project, root: folder } = this.project;
      const claim = { project, feature, agent: this.agent ?? null, tree: this.tree, folder, since, touched: now };
      return [
        ...claims.filter((other) => !this.isMine(other)),
        { ...claim, conversation: this.conversation, reminded },
      ];
    });
  }

  /** Renews the caller's claim, so that it does not expire. */
  touch(): void {
    const [last] = recentEntries(this.project, { limit: 1 });
    const renew = (claim: Claim): Claim => ({
      ...claim,
      touched: new Date().toISOString(),
      conversation: this.conversation ?? claim.conversation,
      noted: last?.action === "note" && last.feature === claim.feature && last.timestamp > claim.touched,
    });
    this.change((claims) => claims.map((claim) => (this.isMine(claim) ? renew(claim) : claim)));
  }

  /** A conversation's claims, in any project of the repository, that have no note and have had no reminder. */
  dueReminder(id: string): Claim[] {
    return this.active().filter((claim) => claim.conversation === id && claim.reminded !== id && !claim.noted);
  }

  markReminded(id: string): void {
    this.change((claims) => claims.map((claim) => (claim.conversation === id ? { ...claim, reminded: id } : claim)));
  }

  drop(feature: string): void {
    this.change((claims) => claims.filter((on) => on.project !== this.project.prefix || on.feature !== feature));
  }

  private change(edit: (claims: Claim[]) => Claim[]): void {
    withProjectLock(this.project, () => writeJson(this.file, { version: 1, claims: edit(this.active()) }));
  }

  private active(): Claim[] {
    const treeExists = (claim: Claim): boolean => fs.existsSync(path.join(this.project.shared, "..", claim.tree));
    return this.stored().filter(
      (claim) => Date.now() - Date.parse(claim.touched) < CLAIM_EXPIRY_MS && treeExists(claim),
    );
  }

  private stored(): Claim[] {
    try {
      return readJson(this.file, fileSchema)?.claims ?? [];
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      // The usual remedy is to restore a file from git, but this file is never in git.
      throw new Failure(error.kind, error.message, "Remove it, and have each holder run `foreman next <id>` again.");
    }
  }
}

export function describeHolder(claim: Claim): string {
  return claim.agent ?? `the working tree ${claim.folder}`;
}
