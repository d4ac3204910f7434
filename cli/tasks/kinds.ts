/** Kinds of work. A feature's kind is a tag, such as `kind:fix`. It sets the commit's type and the proof it needs. */
export const KINDS = ["feat", "fix", "refactor", "perf", "test", "docs", "build", "chore"] as const;
export type Kind = (typeof KINDS)[number];

/** Other prefixes in common use. A revert changes behaviour, as a fix does. */
const SYNONYMS = new Map<string, Kind>([
  ["feature", "feat"],
  ["bugfix", "fix"],
  ["hotfix", "fix"],
  ["revert", "fix"],
  ["tests", "test"],
  ["doc", "docs"],
  ["ci", "build"],
  ["deps", "build"],
  ["style", "chore"],
]);

/** The kind that a subject such as `fix: …` or `fix(parser)!: …` names. */
export function kindOfSubject(subject: string): Kind | undefined {
  const prefix = /^\s*([a-z]+)(?:\([^()]*\))?!?:/i.exec(subject)?.[1]?.toLowerCase() ?? "";
  return KINDS.find((kind) => kind === prefix) ?? SYNONYMS.get(prefix);
}

/** If a feature has several kind tags, the first in `KINDS` applies. */
export function kindOf({ tags }: { tags: readonly string[] }): Kind | undefined {
  return KINDS.find((kind) => tags.includes(`kind:${kind}`));
}

/** Replaces the kind tag. Other tags that start with `kind:` are the user's own, and stay. */
export function withKind(tags: readonly string[], kind: Kind | undefined): string[] {
  if (!kind) return [...tags];
  return [...tags.filter((tag) => !kindOf({ tags: [tag] })), `kind:${kind}`];
}

/** How much proof each kind asks for. A feature with no kind is judged as `feat`. */
const DEMANDS: Record<Kind, number> = { docs: 0, chore: 1, build: 2, test: 2, refactor: 3, perf: 3, feat: 4, fix: 5 };

export function asksLess(kind: Kind | undefined, than: Kind | undefined): boolean {
  return DEMANDS[kind ?? "feat"] < DEMANDS[than ?? "feat"];
}

/** Whether work of this kind changes what the product does, so that a new test can show it. */
export function changesBehaviour(kind: Kind | undefined): boolean {
  return !asksLess(kind, "feat");
}
