import type { Markdown } from "../../system/markdown/markdown";
import { BULLET } from "../../system/markdown/parse";
import { criterionOf, type PlanFormat, rowsByHeading, type Unit, unstyled } from "./unit";

const GROUP = /^(\d+(?:\.\d+)*)[.、)]?\s+/;
const REQUIREMENT = /^requirement\s*[:：]\s*/i;

/**
 * A group is a feature. A requirement of the change goes to the groups that name it. If none does, it goes to the last
 * group, which waits for the others, since it must hold when the whole change is done.
 */
export const openSpec: PlanFormat = {
  places: ["openspec/changes/*/tasks.md"],
  recognises: ({ name, file, rows }) =>
    rows.length > 0 &&
    (name.includes("openspec/") ||
      (rows.every(({ text }) => /^\d+\.\d/.test(text)) &&
        file.outline.sections.some(({ title }) => GROUP.test(title)))),
  units(plan) {
    const groups = rowsByHeading(plan, GROUP).map(([section, rows], at) => {
      const heading = unstyled(section?.title ?? "Tasks");
      const id = GROUP.exec(heading)?.[1] ?? `part-${at + 1}`;
      return { id, title: heading.replace(GROUP, ""), criteria: rows.map((row) => criterionOf(row)) };
    });
    const earlier = groups.slice(0, -1).map(({ id }) => id);
    return groups.map((group, at) => (at === earlier.length ? { ...group, dependsOn: earlier } : group));
  },
  related(units, beside) {
    const requirements = beside("specs/*/spec.md").flatMap(requirementsIn);
    const names = ({ title, criteria }: Unit, name: string): boolean =>
      [title, ...criteria.map(({ text }) => text)].some((text) => text.includes(name));
    return units.map((unit) =>
      requirements
        .filter(({ name }) => names(unit, name) || (unit === units.at(-1) && !units.some((each) => names(each, name))))
        .flatMap(({ criteria }) => criteria),
    );
  },
};

/** Each added or modified requirement: its own sentences, and then each of its scenarios. */
function requirementsIn(spec: Markdown): { name: string; criteria: string[] }[] {
  const { sections } = spec.outline;
  const removed = spec.section(/^removed requirements/);
  const kept = sections.filter(({ start }) => !removed || start < removed.start || start >= removed.end);
  return kept
    .filter(({ title }) => REQUIREMENT.test(title))
    .map((requirement) => {
      const parts = sections.filter(({ start }) => requirement.start <= start && start < requirement.end);
      const criteria = parts.map((part, at) => {
        const lines = spec.body({ ...part, end: parts[at + 1]?.start ?? requirement.end });
        return unstyled(`${part.title}. ${lines.map(({ text }) => text.replace(BULLET, "")).join(" ")}`);
      });
      return { name: requirement.title.replace(REQUIREMENT, "") || requirement.title, criteria };
    });
}
