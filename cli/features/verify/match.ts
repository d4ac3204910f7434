import type { Change } from "../../gate/change/change";
import { isMaskOf } from "../../system/secrets";
import type { Finding } from "../../tasks/receipt";
import type { Explanation, Step } from "./explanations";

export interface RangeFinding extends Finding {
  /** For changed terms: whose they are, if one feature's, and how a receipt words the finding. */
  feature?: string;
  gateMessage?: string;
}

/**
 * Gives what explains a finding of the range, or nothing. The range is cut at each commit that explains something of
 * that kind in that file, and each piece is guarded alone. A trailer answers for the file up to its commit; a receipt,
 * once for each finding that it lists. So neither covers what came later, and a receipt does not cover what came before.
 */
export function explainer(
  change: Change,
  steps: readonly Step[],
  read: (from: string, to: string) => RangeFinding[],
  found: RangeFinding[],
): (finding: RangeFinding) => Explanation[] {
  const renamed = new Map(change.files.flatMap(({ before, path }) => (before ? [[before.path, path] as const] : [])));
  const nameOf = (path: string): string => renamed.get(path) ?? path;
  const pieces = new Map([[`${change.base} ${change.tree}`, found]]);
  const piece = (from: string, to: string): RangeFinding[] => {
    const findings = pieces.get(`${from} ${to}`) ?? read(from, to);
    pieces.set(`${from} ${to}`, findings);
    return findings;
  };

  return (finding) => {
    const isHere = (path: string): boolean => nameOf(path) === nameOf(finding.path);
    const isKin = ({ severity, kind, path }: Finding): boolean =>
      severity === "block" && kind === finding.kind && isHere(path);
    let explained: { message: string; explanation: Explanation }[] = [];
    let unexplained: string[] = [];
    let from = change.base;
    for (const { tree, trailer, receipts } of steps) {
      if (trailer?.touched.some(isHere)) {
        const earlier = explained;
        explained = piece(change.base, tree)
          .filter(isKin)
          .map(({ message }) => earlier.find((each) => each.message === message) ?? { message, ...trailer });
        [unexplained, from] = [[], tree];
        continue;
      }
      let listed = receipts.flatMap(({ receipt, explanation }) =>
        receipt.findings
          .filter((each) => (finding.gateMessage ? each.kind === finding.kind : isKin(each)))
          .map(({ message }) => ({ message, feature: receipt.feature, explanation })),
      );
      if (listed.length === 0) continue;
      for (const { message, gateMessage = message, feature } of piece(from, tree).filter(isKin)) {
        const own = listed.filter((each) => !feature || feature === each.feature);
        const exact = own.find((each) => isMaskOf(each.message, gateMessage));
        const spent = exact ? [exact] : addingUpTo(message, own);
        listed = listed.filter((each) => !spent.includes(each));
        if (spent.length > 0) explained.push(...spent.map(({ explanation }) => ({ message, explanation })));
        else unexplained.push(message);
      }
      from = tree;
    }
    const since = piece(from, change.tree).filter(isKin);
    for (const { message } of since) unexplained.push(message);

    if (unexplained.includes(finding.message)) return [];
    const same = explained.filter(({ message }) => message === finding.message);
    // One finding of the range may sum up several of its pieces', in other words.
    const covering = same.length > 0 || unexplained.length > 0 ? same : explained;
    return [...new Set(covering.map(({ explanation }) => explanation))];
  };
}

/** A squash turns several receipts' "1 test …: a" and "1 test …: b" into one "2 tests …: a, b". */
function addingUpTo<T extends { message: string }>(message: string, listed: readonly T[]): T[] {
  const whole = testsIn(message);
  const parts = listed.flatMap((entry) => {
    const tests = testsIn(entry.message);
    return tests ? { entry, ...tests } : [];
  });
  if (!whole || whole.amount > parts.reduce((sum, { amount }) => sum + amount, 0)) return [];
  const unnamed = parts.reduce((sum, part) => sum + part.unnamed, 0);
  const strangers = whole.names.filter((name) => !parts.some(({ names }) => names.includes(name)));
  return strangers.length > unnamed ? [] : parts.map(({ entry }) => entry);
}

function testsIn(message: string): { amount: number; names: string[]; unnamed: number } | undefined {
  const [, amount, names = "", unnamed = 0] =
    /^[^:]*?(\d+) tests?\b[^:]*: (.*?)(?: and (\d+) more)?$/.exec(message) ?? [];
  return amount ? { amount: Number(amount), names: names.split(", "), unnamed: Number(unnamed) } : undefined;
}
