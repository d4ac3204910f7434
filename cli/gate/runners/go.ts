import { NONE, sum, type Tally } from "./tally";

const RESULT = /^--- (PASS|FAIL|SKIP): (\S+) \([\d.]+s\)$/;
const PACKAGE = /^(ok|FAIL|\?) *\t\S+(?:\t(?:[\d.]+s|\(cached\))|[\t ]\[(?:no test files|build failed|setup failed)\])/;
/** With -cover, a package that has no tests gets this line alone. */
const UNTESTED = /^\S+\t\tcoverage: 0\.0% of statements$/;
const KINDS: Record<string, keyof Tally> = { PASS: "passed", FAIL: "failed", SKIP: "skipped" };

interface Result {
  kind: keyof Tally;
  name: string;
}

/** One tally a package. Without -v Go does not name the tests that pass, so a package that passes counts as one. */
export function countGo(text: string): Tally[] {
  const tallies: Tally[] = [];
  let results: Result[] = [];
  for (const line of text.split("\n")) {
    const [, word = "", name = ""] = RESULT.exec(line) ?? [];
    const kind = KINDS[word];
    if (kind) results.push({ kind, name });
    const verdict = PACKAGE.exec(line)?.[1];
    if (!verdict && !UNTESTED.test(line)) continue;
    const tally = leaves(results);
    // A package that does not compile, or that panics, fails with no test to blame.
    if (verdict === "FAIL") tallies.push({ ...tally, failed: Math.max(1, tally.failed) });
    else if (verdict === "ok" && results.length === 0 && !line.includes("[no tests to run]")) {
      tallies.push({ ...NONE, passed: 1 });
    } else tallies.push(tally);
    results = [];
  }
  return results.length > 0 ? [...tallies, leaves(results)] : tallies;
}

/** A test whose subtests were all skipped still says PASS, so only the innermost ones count. */
function leaves(results: readonly Result[]): Tally {
  const innermost = results.filter(({ name }, index) => !results[index + 1]?.name.startsWith(`${name}/`));
  return sum(innermost.map(({ kind }) => ({ ...NONE, [kind]: 1 })));
}
