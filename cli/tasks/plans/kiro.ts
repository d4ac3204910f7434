import type { Row } from "../../system/markdown/checklist";
import type { Markdown, Section } from "../../system/markdown/markdown";
import { criterionOf, labelled, numberedItems, type PlanFormat, rootOf, rowsOf, type Unit, unstyled } from "./unit";

const NUMBER = /^(\d+)((?:\.\d+)*)\.?\s+/;
const REQUIREMENT = /^(?:requirement|需求|要件)\s*(\d+)\s*[:：.—–-]?\s*/i;
/** The bullet `_Requirements: 1.1, 2.3_`. */
const POINTER = /^[_*]*(?:requirements?|需求|要件)[_*]*\s*[:：]/i;

/** A top-level task is a feature. Some files do not indent task 3.1, so its number says where it belongs. */
export const kiroTasks: PlanFormat = {
  places: [".kiro/specs/*/tasks.md"],
  recognises: ({ name, rows }) =>
    rows.some(({ text }) => NUMBER.test(unstyled(text))) &&
    (name.includes(".kiro/") || rows.some(({ details }) => details.some((line) => /^_Requirements?:/.test(line)))),
  units({ rows }) {
    const units: Unit[] = [];
    const unitOf = new Map<Row, Unit>();
    for (const row of rows) {
      const [, number, subtask = ""] = NUMBER.exec(unstyled(row.text)) ?? [];
      const title = unstyled(row.text).replace(NUMBER, "");
      // Kiro at times writes a task twice.
      const earlier = units.findLast((each) => number && each.id === number && (subtask || each.title === title));
      const unit = unitOf.get(rootOf(row)) ?? earlier ?? { id: number && number + subtask, title, criteria: [] };
      if (unit.criteria.length === 0) units.push(unit);
      unit.criteria.push(criterionOf(row));
      unitOf.set(row, unit);
    }
    return units;
  },
  related(units, beside) {
    const all = beside("requirements.md").flatMap((file) =>
      requirementsIn(file).flatMap(({ id, section }) =>
        numberedItems(file, section).map(({ number, text }) => ({ id, number: Number(number), text })),
      ),
    );
    return units.map((unit) => {
      const pointers = rowsOf(unit).flatMap(({ details }) => details.filter((line) => POINTER.test(line)));
      const ranges = [...pointers.join(" ").matchAll(/(\d+)(?:\.(\d+)(?:\s*[-–]\s*\1\.(\d+))?)?/g)];
      const isNamed = ({ id, number }: (typeof all)[number]): boolean =>
        ranges.some(([, of, from, to = from]) => of === id && (!from || (+from <= number && number <= Number(to))));
      return all.filter(isNamed).map(({ id, number, text }) => `Requirement ${id}.${number}: ${text}`);
    });
  },
};

/** A requirement is a feature. The file does not say what is done. */
export const kiroRequirements: PlanFormat = {
  places: [".kiro/specs/*/requirements.md"],
  recognises: ({ name, file, rows }) =>
    requirementsIn(file).length > 0 && (rows.length === 0 || name.endsWith("requirements.md")),
  units: ({ file }) =>
    requirementsIn(file).map(({ id, section }) => {
      const stories = labelled(file, /^(user story|用户故事|ユーザーストーリー)$/, section);
      const heading = unstyled(section.title);
      return {
        id: `requirement-${id}`,
        title: heading.replace(REQUIREMENT, "") || stories[0]?.replace(/^.*?[:：]\s*/, "") || heading,
        criteria: numberedItems(file, section).map(({ text }) => ({ text, rows: [] })),
        notes: stories,
      };
    }),
};

function requirementsIn(file: Markdown): { id: string; section: Section }[] {
  return file.outline.sections.flatMap((section) => {
    const id = REQUIREMENT.exec(unstyled(section.title))?.[1];
    return id ? { id, section } : [];
  });
}
