import type { Change } from "../../gate/change/change";
import { isMaskOf } from "../../system/secrets";
import type { Finding } from "../../tasks/receipt";
import type { ExplainingCommit, Explanation } from "./explanations";

export interface RangeFinding extends Finding {
  /** Only for changed terms: the feature whose terms changed, if any, and the finding's message as a receipt has it. */
  feature?: string;
  gateMessage?: string;
}

/**
 * Returns a function that gives the explanations of one finding of the range; none if the finding is unexplained.
 *
 * The range is cut at each commit that explains a finding of that kind in that file, and the guard reads each piece
 * alone. A `Foreman-Explain` trailer explains all findings in the file up to its commit. A receipt explains only the
 * findings that it lists, each once. So neither explains a later shortcut, and a receipt does not explain an earlier
 * one.
 */
export function explainer(
  change: Change,
  steps: readonly ExplainingCommit[],
  guardBetween: (from: string, to: string) => RangeFinding[],
  found: RangeFinding[],
): (finding: RangeFinding) => Explanation[] {
  const renamed = new Map(change.files.flatMap(({ before, path }) => (before ? [[before.path, path] as const] : [])));
  const nameOf = (path: string): string => renamed.get(path) ?? path;
  const pieces = new Map([[`${change.base} ${change.tree}`, found]]);
  const piece = (from: string, to: string): RangeFinding[] => {
    const findings = pieces.get(`${from} ${to}`) ?? guardBetween(from, to);
    pieces.set(`${from} ${to}`, findings);
    return findings;
  };

  return (finding) => {
    const isSameFile = (path: string): boolean => nameOf(path) === nameOf(finding.path);
    const isSameKindAndFile = ({ severity, kind, path }: Finding): boolean =>
      severity === "block" && kind === finding.kind && isSameFile(path);
    let explained: { message: string; explanation: Explanation }[] = [];
    let unexplained: string[] = [];
    let from = change.base;
    for (const { tree, trailer, receipts } of steps) {
      if (trailer?.touched.some(isSameFile)) {
        const earlier = explained;
        explained = piece(change.base, tree)
          .filter(isSameKindAndFile)
          .map(({ message }) => earlier.find((each) => each.message === message) ?? { message, ...trailer });
        [unexplained, from] = [[], tree];
        continue;
      }
      let listed = receipts.flatMap(({ receipt, explanation }) =>
        receipt.findings
          .filter((each) => (finding.gateMessage ? each.kind === finding.kind : isSameKindAndFile(each)))
          .map(({ message }) => ({ message, feature: receipt.feature, explanation })),
      );
      if (listed.length === 0) continue;
      for (const { message, gateMessage = message, feature } of piece(from, tree).filter(isSameKindAndFile)) {
        const own = listed.filter((each) => !feature || feature === each.feature);
        const exact = own.find((each) => isMaskOf(each.message, gateMessage));
        const matched = exact ? [exact] : addingUpTo(message, own);
        listed = listed.filter((each) => !matched.includes(each));
        if (matched.length > 0) explained.push(...matched.map(({ explanation }) => ({ message, explanation })));
        else unexplained.push(message);
      }
      from = tree;
    }
    const since = piece(from, change.tree).filter(isSameKindAndFile);
    for (const { message } of since) unexplained.push(message);

    if (unexplained.includes(finding.message)) return [];
    const same = explained.filter(({ message }) => message === finding.message);
    // One finding of the whole range may combine several findings of its pieces, and so have a different message.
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
  const unlisted = whole.names.filter((name) => !parts.some(({ names }) => names.includes(name)));
  return unlisted.length > unnamed ? [] : parts.map(({ entry }) => entry);
}

function testsIn(message: string): { amount: number; names: string[]; unnamed: number } | undefined {
  const [, amount, names = "", unnamed = 0] =
    /^[^:]*?(\d+) tests?\b[^:]*: (.*?)(?: and (\d+) more)?$/.exec(message) ?? [];
  return amount ? { amount: Number(amount), names: names.split(", "), unnamed: Number(unnamed) } : undefined;
}
