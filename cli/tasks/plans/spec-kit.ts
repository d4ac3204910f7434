import type { Markdown } from "../../system/markdown/markdown";
import {
  criterionOf,
  labelled,
  numberedItems,
  type Plan,
  type PlanFormat,
  rowsByHeading,
  rowsOf,
  type Unit,
  unstyled,
} from "./unit";

const TASK = /\bT\d{3,}[a-z]?\b/g;
const PHASE = /^\P{L}*(?:phase|阶段|フェーズ)\s*(\d+(?:\.\d+)*[a-z]?|[a-z]\b)\s*[:：.—–-]?\s*/iu;
const TESTS_FIRST = /\btests? first\b|\btests\b.*(\(TDD\)|must complete before)/i;
const STORY = /(?:user story|用户故事|ユーザーストーリー|\bUS)\s*(\d+)/gi;

/** A phase is a feature. A story's phase also has the story's scenarios, from spec.md. */
export const specKit: PlanFormat = {
  places: ["specs/*/tasks.md"],
  recognises: ({ rows }) => rows.filter(({ text }) => /^\W*T\d{3}/.test(text)).length * 2 > rows.length,
  units(plan) {
    const written = rowsByHeading(plan, PHASE).map(([section, rows], at): Unit => {
      const heading = unstyled(section?.title ?? "Tasks");
      const number = PHASE.exec(heading)?.[1];
      const fields = (labels: RegExp): string[] => (section ? labelled(plan.file, labels, section) : []);
      const tests = fields(/^(independent test|独立测试)/).map((text) => ({ text, rows: [] }));
      return {
        id: number ? `phase-${number}` : `part-${at + 1}`,
        title: heading.replace(PHASE, "") || heading,
        criteria: [...rows.map((row) => criterionOf(row)), ...tests],
        notes: fields(/^(goal|purpose|checkpoint)$/),
      };
    });
    const phases = withTestsJoined(written);
    const waits = namedWaits(plan, phases);
    return phases.map((phase, at) => {
      const named = waits.flatMap(([from, to]) => (from === phase && to !== phase ? to : []));
      return {
        ...phase,
        dependsOn: [...comesAfter(phases.slice(0, at), phase), ...named].flatMap(({ id }) => id ?? []),
      };
    });
  },
  related(units, beside) {
    const [spec] = beside("spec.md");
    const headed = new Set(units.flatMap(({ title }) => storiesIn(title)));
    return units.map((unit) => {
      if (!spec) return [];
      const text = unit.criteria.map((criterion) => criterion.text).join("\n");
      const stories = new Set([...storiesIn(unit.title), ...storiesIn(text).filter((story) => !headed.has(story))]);
      const requirements = new Set(text.match(/\b(?:N?FR|SC)-\d+\b/g));
      return [
        ...[...stories].flatMap((story) => scenariosOf(spec, story)),
        ...[...requirements].flatMap((id) => labelled(spec, RegExp(`^${id.replace("-", " ")}\\b`, "i"))),
      ];
    });
  },
};

/** A phase of tests that must fail could never pass the gate alone, so it is one feature with the phase after it. */
function withTestsJoined([first, second, ...rest]: readonly Unit[]): Unit[] {
  if (!first || !second) return first ? [first] : [];
  if (!TESTS_FIRST.test(first.title) || storiesIn(first.title).length > 0)
    return [first, ...withTestsJoined([second, ...rest])];
  const joined = {
    id: first.id,
    title: `${second.title.replace(/\s*\(only after.*/i, "")}, with its tests, which must fail only without it`,
    criteria: [...first.criteria, ...second.criteria],
    notes: [...(first.notes ?? []), ...(second.notes ?? [])],
  };
  return [joined, ...withTestsJoined(rest)];
}

function storiesIn(text: string): string[] {
  return [...text.matchAll(STORY)].flatMap(([, number]) => number ?? []);
}

/** Stories wait for the set-up before them, but not for each other. Any other phase waits for all before it. */
function comesAfter(earlier: readonly Unit[], phase: Unit): Unit[] {
  const isStory = ({ title }: Unit): boolean => storiesIn(title).length > 0;
  const last = earlier.findLastIndex((each) => !isStory(each));
  return earlier.slice(Math.max(last, 0), isStory(phase) ? last + 1 : undefined);
}

/** The phases of each "T005 depends on T002", and of each row that ends in "(depends on T002)". */
function namedWaits({ file }: Plan, phases: readonly Unit[]): [Unit, Unit][] {
  const phaseOf = new Map(phases.flatMap((phase) => rowsOf(phase).map(({ text }) => [text.match(TASK)?.[0], phase])));
  const phasesIn = (text: string): Unit[] => (text.match(TASK) ?? []).flatMap((task) => phaseOf.get(task) ?? []);
  return file.outline.lines.flatMap(({ text }) => {
    const [before = "", after = ""] = text.split(/\bdepends? on\b/i);
    const [from] = after && !/\b(not|n't)\s*$/.test(before) ? phasesIn(before) : [];
    return from ? phasesIn(after.split(/[.;)]\s/)[0] ?? "").map((to): [Unit, Unit] => [from, to]) : [];
  });
}

function scenariosOf(spec: Markdown, story: string): string[] {
  const section = spec.outline.sections.find(({ title }) => storiesIn(title)[0] === story);
  return (section ? numberedItems(spec, section) : []).map(
    ({ number, text }) => `Scenario ${story}.${number}: ${text}`,
  );
}
