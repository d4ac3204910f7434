import { type Project, worksOutsideGit } from "../project/project";
import { locateAgent } from "../providers/agent";
import { countVendors } from "../providers/vendors";
import { shellWord } from "../system/text";
import { commandOf } from "../tasks/feature";
import { formatOf } from "../tasks/format";
import type { Terms } from "../tasks/terms";

/** Says, before the work begins, why a feature's tier cannot be met on this machine. */
export function tierWarnings(project: Project, id: string, terms: Terms, isClaimed: boolean): string[] {
  if (terms.tier === "light") {
    if (canBeProved(project, terms)) return [];
    const how = formatOf(project).howToAddCommand(id, project.list.name);
    const tests = worksOutsideGit(project) ? "" : ", and no test command is known";
    return [`This light feature has nothing to run: it has no \`run:\` criterion${tests}. To add one: ${how}`];
  }
  const installed = terms.reviewers.filter((agent) => locateAgent(agent, project.root));
  const vendors = new Set(installed.map(({ vendor }) => vendor));
  if (vendors.size === 0) {
    const lighten = project.format === "json" ? `edit ${shellWord(id)} --tier light` : "config tier light";
    const without = isClaimed ? "" : ` To do without a review, run this before you claim it: foreman ${lighten}`;
    return [`No reviewer is installed, so \`done\` could not verify this feature: see \`foreman agents\`.${without}`];
  }
  if (terms.tier !== "critical" || countVendors(installed) > 1) return [];
  return [
    `A critical feature needs reviews by two vendors, and only one is installed (${[...vendors]}). Install another, or a person will have to run \`foreman approve ${shellWord(id)}\`.`,
  ];
}

function canBeProved(project: Project, { criteria, checks, kind }: Terms): boolean {
  if (criteria.some(commandOf)) return true;
  return !worksOutsideGit(project) && (kind === "docs" || kind === "chore" || Boolean(checks.test ?? checks.e2e));
}
