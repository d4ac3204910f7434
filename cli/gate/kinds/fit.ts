import { shellWord, someOf } from "../../system/text";
import type { Kind } from "../../tasks/kinds";
import type { Change } from "../change/change";
import { ADHOC_ID, type Submission } from "../submission";
import type { Stop } from "../verdict";
import { filesIn, type Role } from "./file-roles";

const FORBIDDEN: Partial<Record<Kind, Role[]>> = { docs: ["product", "test", "build"], test: ["product"] };
const RULES: Partial<Record<Kind, string>> = {
  docs: "may edit only documents and comments",
  test: "may not edit the product",
};
const BETTER: Record<Role, string> = { product: "fix, feat or refactor", test: "test", build: "build", docs: "docs" };

/** Refuses a change that is not of the kind that it says. No explanation is a way past this, but another kind is. */
export function wrongKind({ project, feature, terms: { kind } }: Submission, change: Change): Stop | undefined {
  if (!kind || !feature) return undefined;
  for (const role of FORBIDDEN[kind] ?? []) {
    const files = filesIn(role, change, project.prefix).map(({ path }) => path);
    if (files.length === 0) continue;
    return {
      code: "wrong-kind",
      outcome: "refused",
      step: "guard",
      reasons: [`A \`${kind}\` change ${RULES[kind]}, but this one edits ${someOf(files)}.`],
      remedy: `Take that out of the change, or call it ${BETTER[role]}: ${howToSetKind(feature.id)}.`,
    };
  }
  return undefined;
}

export function howToSetKind(id: string): string {
  return id === ADHOC_ID ? "use the subject's prefix, or --kind KIND" : `\`foreman edit ${shellWord(id)} --kind KIND\``;
}
