export interface Tally {
  passed: number;
  /** Errors too. */
  failed: number;
  /** Todo, expected failures, ignored and pending tests too. */
  skipped: number;
}

export const NONE: Tally = { passed: 0, failed: 0, skipped: 0 };

const WORDS: readonly [keyof Tally, RegExp][] = [
  ["passed", /^(pass|passed|passing|xpassed|flaky)$/],
  ["failed", /^(fail|failed|failing|errors?|interrupted)$/],
  ["skipped", /^(skip|skipped|todo|pending|ignored|xfailed|expected fail|did not run)$/],
];

export function sum(tallies: readonly Tally[]): Tally {
  return tallies.reduce(
    (a, b) => ({ passed: a.passed + b.passed, failed: a.failed + b.failed, skipped: a.skipped + b.skipped }),
    NONE,
  );
}

/** Reads "2 passed, 1 failed" in any runner's words. Other figures, such as warnings and totals, are left out. */
export function fromWords(summary: string): Tally {
  return sum(
    [...summary.matchAll(/\b(\d{1,9}) (expected fail|did not run|[a-z]+)/g)].map(([, amount, word = ""]) => {
      const kind = WORDS.find(([, words]) => words.test(word))?.[0];
      return kind ? { ...NONE, [kind]: Number(amount) } : NONE;
    }),
  );
}

/** For runners that print a total, and not the number of tests that passed. */
export function fromTotal(total: number, failed: number, skipped: number): Tally {
  return { passed: Math.max(0, total - failed - skipped), failed, skipped };
}
