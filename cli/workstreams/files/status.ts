import { entriesOf } from "../../system/markdown/list";
import { type Field, Markdown, type Section } from "../../system/markdown/markdown";
import { isChinese } from "../../system/text";
import { STATUS } from "./labels";

/** 2026-03-01, 2026/3/1, or the same with the Chinese words for "year" and "month" as separators. */
export const DATE = /(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)/;

/** One part of a STATUS.md: a field, or a heading with its text. */
export type Slot = keyof typeof STATUS;

/**
 * The labels that foreman writes under; the Chinese one means "Done". Finished work is never added under "In progress"
 * or `current:`.
 */
export const WRITTEN = { ...STATUS, done: ["Done", "Current state", "已完成"] } as const;

/** How many finished steps STATUS.md keeps, at least. */
export const KEPT_STEPS = 10;

const WORDS = {
  en: {
    started: "Started",
    firstStep: "Decide on the first step",
    active: "In progress",
    paused: "Paused",
    was: "was: ",
    done: "Done",
    none: "None",
  },
  zh: {
    started: "刚开始",
    firstStep: "确定第一步",
    active: "进行中",
    paused: "已暂停",
    was: "原为：",
    done: "已完成",
    none: "无",
  },
};
type Language = keyof typeof WORDS;

export interface StatusFields {
  phase: string | null;
  next: string | null;
  blockers: string[];
  updated: string | null;
}

export function statusFields(status: Markdown): StatusFields {
  const value = (slot: Slot): string | null => entriesOf(status, STATUS[slot]).join(" ") || null;
  const blockers = entriesOf(status, STATUS.blockers);
  return { phase: value("phase"), next: value("next"), blockers, updated: value("updated") };
}

/** The language of the file's labels. The values may be in another. */
export function languageOf(status: Markdown): Language {
  const { field, section } = exampleIn(status);
  return isChinese((field ?? section)?.key ?? "") ? "zh" : "en";
}

export function wordsOf(status: Markdown): (typeof WORDS)[Language] {
  return WORDS[languageOf(status)];
}

/** Adds an empty field or heading for the slot if the file has none, in the style of the existing ones. */
export function withSlot(status: Markdown, slot: Slot): Markdown {
  const labels: readonly string[] = WRITTEN[slot];
  if (status.field(labels) ?? status.section(labels)) return status;
  const label = labels.find((each) => isChinese(each) === (languageOf(status) === "zh")) ?? slot;
  const { field, section } = exampleIn(status);
  if (section) return status.append(["", `${"#".repeat(section.level)} ${label}`]);
  if (!field) return status.append([...(status.text.trim() ? [""] : []), `${label}:`]);
  const siblings = status.fields(Object.values(STATUS).flat());
  const last = siblings.findLast(({ inFrontMatter, line }) => {
    return inFrontMatter === field.inFrontMatter && line.text.search(/\S/) === field.line.text.search(/\S/);
  });
  const isLowerCase = /^[a-z]/.test(status.text.slice(field.label.start));
  return status.addField(last ?? field, isLowerCase ? label.toLowerCase() : label, "");
}

/** A new STATUS.md with only a title and an empty phase, in the style of an example. */
export function statusLike(example: Markdown, title: string): Markdown {
  const field = example.field(STATUS.phase);
  const shape = field && example.text.slice(field.line.start, field.span.start - field.wrapping.length);
  return new Markdown(`${title}\n\n${shape ?? example.section(STATUS.phase)?.heading.text ?? "Phase:"}\n`);
}

function exampleIn(status: Markdown): Partial<{ field: Field; section: Section }> {
  for (const labels of Object.values(STATUS)) {
    const [field, section] = [status.field(labels), status.section(labels)];
    if (field ?? section) return field ? { field } : { section };
  }
  return {};
}
