import { addEntry, linesUnder } from "../../system/markdown/list";
import type { Line, Markdown } from "../../system/markdown/markdown";
import { BULLET } from "../../system/markdown/parse";
import { inline, itemText } from "../../system/markdown/values";
import { WRITTEN } from "./status";

// The steps under Next in STATUS.md, where someone has written them as a list or a checklist.

const BOX = /^\[([ xX-])\] /;

export function isList(status: Markdown): boolean {
  return stepsIn(status).length > 0;
}

/** Takes out the steps that are ticked, or that `did` names. One that has lines below it stays. */
export function withoutFinished(status: Markdown, did: readonly string[]): { status: Markdown; ticked: string[] } {
  const lines = linesUnder(status, WRITTEN.next);
  const isNamed = ({ text }: Line): boolean => did.some((each) => isSame(each, itemText(text)));
  const finished = stepsIn(status).filter(
    (line) => (isTicked(line) || isNamed(line)) && depthOf(lines[lines.indexOf(line) + 1]) <= depthOf(line),
  );
  return {
    status: finished.reduceRight((file, line) => file.removeLine(line), status),
    ticked: finished.filter((line) => !isNamed(line)).map(({ text }) => itemText(text)),
  };
}

/** Puts a step at the top of the list, unless it is already there as an open one. */
export function withFirstStep(status: Markdown, step: string): Markdown {
  const steps = stepsIn(status);
  const [first] = steps;
  if (steps.some((line) => !isTicked(line) && isSame(step, itemText(line.text)))) return status;
  const added = addEntry(status, WRITTEN.next, step, "[ ] ");
  const last = linesUnder(added, WRITTEN.next).at(-1);
  if (!first || !last || last.start === first.start) return added;
  const lacksBox = markOf(first) !== undefined && markOf(last) === undefined;
  const text = lacksBox ? last.text.replace(BULLET, "$&[ ] ") : last.text;
  const moved = added.removeLine(last).splice({ start: first.start, end: first.start }, text + added.eol);
  return stepsIn(moved).reduceRight(
    (file, line, at) =>
      file.splice(
        line,
        line.text.replace(/^(\s*)\d+/, (_, indent) => `${indent}${at + 1}`),
      ),
    moved,
  );
}

/** The items at the list's top level. */
function stepsIn(status: Markdown): Line[] {
  const items = linesUnder(status, WRITTEN.next).filter(({ text }) => BULLET.test(text));
  return items.filter((line) => depthOf(line) <= depthOf(items[0]));
}

function depthOf(line: Line | undefined): number {
  return line?.text.search(/\S/) ?? 0;
}

function markOf({ text }: Line): string | undefined {
  return BOX.exec(text.replace(BULLET, ""))?.[1];
}

function isTicked(line: Line): boolean {
  return markOf(line)?.toLowerCase() === "x";
}

function isSame(one: string, other: string): boolean {
  const plain = (text: string): string =>
    inline(text)
      .toLowerCase()
      .replace(/[.。]$/, "");
  return plain(one) === plain(other);
}
