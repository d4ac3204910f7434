// The overview in a few lines, for `status` and `context`.
import { groupBy } from "../system/objects";
import { brief, count } from "../system/text";
import type { Need, Summary } from "../tasks/report-model";
import { actionFor, type Overview } from "./overview";

const MAX_NEEDS = 8;
const MAX_LISTS = 8;
const LABELS: Partial<Record<Need["kind"], string>> = {
  approval: "to approve",
  review: "to review",
  merge: "to merge",
  claimed: "unverified",
};

/** Such as "3 things need you". */
export function headline({ needs }: Pick<Overview, "needs">): string {
  const own = needs.filter(({ robot }) => robot === undefined).length;
  const others = needs.length > own ? `, and ${count(needs.length - own, "task waits", "tasks wait")} for a robot` : "";
  return (own === 0 ? "Nothing needs you" : `${count(own, "thing needs", "things need")} you`) + others;
}

/** Such as "3 things need you: 1 error, 2 blocked". */
export function countNeeds(overview: Overview): string {
  const kinds = [...groupBy(overview.needs, ({ kind }) => kind)].map(([kind, { length }]) =>
    kind === "error" ? count(length, "error") : `${length} ${LABELS[kind] ?? kind}`,
  );
  return [headline(overview), kinds.join(", ")].filter(Boolean).join(": ");
}

/** Each kind takes its turn, so that many of one kind do not hide the others. */
export function shownNeeds({ needs }: Overview): Need[] {
  const turns = [...groupBy(needs, ({ kind }) => kind).values()].flatMap((ofKind) =>
    ofKind.slice(0, MAX_NEEDS).map((need, turn) => ({ need, turn })),
  );
  const shown = new Set(turns.toSorted((a, b) => a.turn - b.turn).slice(0, MAX_NEEDS));
  return turns.filter((each) => shown.has(each)).map(({ need }) => need);
}

/** An entry has two lines: what is the matter, and its command. A command is never cut. */
export function needEntries(overview: Overview): string[] {
  const entries = shownNeeds(overview).map((need) => {
    const { kind, folder, id, detail } = need;
    const about = [folder, id].flatMap((name) => (name ? `${brief(name, 100)}: ` : [])).join("");
    return `- [${LABELS[kind] ?? kind}] ${about}${brief(detail, 200)}\n  ${actionFor(need)}`;
  });
  const more = overview.needs.length - entries.length;
  return more > 0 ? [...entries, `… and ${more} more (foreman report)`] : entries;
}

export function partLines({ parts }: Overview): string[] {
  const hidden = parts.filter(({ kind }) => kind === "list").slice(MAX_LISTS);
  const line = ({ name, text }: Summary): string => `${brief(name, 100)}: ${brief(text, 200)}.`;
  return parts.flatMap((part) => {
    if (part === hidden[0]) return `… and ${count(hidden.length, "more list")} (foreman report)`;
    return hidden.includes(part) ? [] : line(part);
  });
}
