import { addFirstEntry, depthOf, itemsUnder, linesUnder, markOf } from "../../system/markdown/list";
import type { Line, Markdown } from "../../system/markdown/markdown";
import { inline, itemText } from "../../system/markdown/values";
import { WRITTEN } from "./status";

// The steps under Next in STATUS.md, where someone has written them as a list or a checklist.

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
  const isThere = stepsIn(status).some((line) => !isTicked(line) && isSame(step, itemText(line.text)));
  return isThere ? status : addFirstEntry(status, WRITTEN.next, step, "[ ] ");
}

function stepsIn(status: Markdown): Line[] {
  return itemsUnder(status, WRITTEN.next);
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
