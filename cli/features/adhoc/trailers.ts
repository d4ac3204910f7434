import { verifiedBy } from "../../gate/commit/message";
import type { Evidence } from "../../gate/verdict";
import { maskSecrets } from "../../system/secrets";
import { brief } from "../../system/text";
import type { CheckResult } from "../../tasks/receipt";
import type { Terms } from "../../tasks/terms";

/** Many projects allow lines of this length in a commit's body, and no longer. */
const WIDTH = 72;
const ENDS_WITH_TRAILERS = /\n\n[\w-]+: .*(\n([\w-]+:)? .*)*$/;

/** An ad hoc change has no receipt. Its evidence is in these trailers, which docs/guides/small-change.md describes. */
export function adhocMessage(message: string, { tier, criteria }: Terms, evidence: Evidence): string {
  const { checks, reviews, findings, explanation } = evidence;
  const subject = message.split("\n")[0];
  const ran = checks.filter(({ name }) => !name.includes("criterion ")).map(checkWithCount);
  const trailers: Record<string, string[]> = {
    "Verified-by": [verifiedBy(reviews)],
    "Foreman-Gate": [`${tier} tier; ${ran.join(", ") || "no checks"}`],
    "Foreman-Criterion": criteria.filter((criterion) => criterion !== subject),
    "Foreman-Waived": findings.flatMap(({ severity, kind, path }) =>
      severity === "block" ? `${kind} in ${path}` : [],
    ),
    "Foreman-Explain": explanation ? [explanation] : [],
    "Foreman-Concern": reviews.flatMap(({ concerns }) => concerns),
  };
  const lines = Object.entries(trailers).flatMap(([name, values]) =>
    values.map((value) => folded(`${name}: ${brief(maskSecrets(value), 4000)}`)),
  );
  // Git reads only the last paragraph as trailers, so ours join any that the message ends with.
  return `${message}${ENDS_WITH_TRAILERS.test(message) ? "\n" : "\n\n"}${lines.join("\n")}\n`;
}

/** The values of a trailer. Squashing indents or buries each commit's trailers, so they are read anywhere in a message. */
export function trailersIn(message: string, name: string): string[] {
  const trailer = new RegExp(String.raw`^([ \t]*)${name}:[ \t]*(\S.*(?:\n\1[ \t]+\S.*)*)`, "gim");
  return [...message.matchAll(trailer)].map(([, , value = ""]) => brief(value, 4000));
}

export function checkWithCount({ name, tests }: CheckResult): string {
  return tests ? `${name} (${tests.passed} passed)` : name;
}

/** Git reads a line that starts with a space as part of the trailer above it. */
function folded(trailer: string): string {
  const [name = "", first = "", ...words] = trailer.split(" ");
  const lines = [`${name} ${first}`];
  for (const word of words) {
    const joined = `${lines.at(-1)} ${word}`;
    if (joined.length <= WIDTH) lines[lines.length - 1] = joined;
    else lines.push(` ${word}`);
  }
  return lines.join("\n");
}
