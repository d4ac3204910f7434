import { count, someOf } from "../../../system/text";
import { callsOn, implementersIn, totalsOf } from "../../../tasks/model-calls";
import type { CheckResult, Receipt, Review } from "../../../tasks/receipt";
import { commandIn, type Item, type Screenshots } from "../../../tasks/report-model";
import { concernsOf } from "../concerns";
import { describeTotals } from "../run";
import { location } from "../style";
import { describeCheck, describeOtherEvidence, describeReview } from "../verdict";
import { amount, type Html, html, type Part, time, titled } from "./html";

const JUDGED = { command: "ran green", reviewer: "confirmed by review", unjudged: "unjudged" };
const ABSENT = {
  missing: "not on this machine",
  changed: "changed since the receipt",
  "not-a-picture": "not a picture",
  "too-large": "too large to show",
  "no-room": "no room left on the page",
};

export function receiptFacts(receipt: Receipt): Record<string, Part> {
  const { verifiedAt, attempts, implementer, calls = [] } = receipt;
  const builders = implementersIn(calls).join(", then ") || implementer.vendors.join(", ");
  return {
    "Passed the gate": time(verifiedAt),
    Attempts: String(attempts),
    "Built by": implementer.agent ?? (builders || "unknown"),
    "Cost of building": buildingCost([receipt]),
    Reviews: reviewCost([receipt]),
  };
}

export function receiptParts(receipt: Receipt, { project, folder }: Item, screenshots: Screenshots): Part {
  const { reviews, checks, findings, passedOver, files } = receipt;
  const evidence = checks.flatMap((check) => check.evidence ?? []);
  return [
    titled(
      "Criteria",
      receipt.criteria.map(
        ({ text, judgedBy }, at) =>
          html`${text} <span class="soft">(${JUDGED[judgedBy]})</span>${proofs(reviews, at + 1)}`,
      ),
    ),
    titled("Checks", [
      ...checks.map((check) => html`${describeCheck({ ...check, evidence: undefined })} <code>${check.command}</code>`),
      ...describeOtherEvidence(receipt),
    ]),
    titled("Reviews", [
      ...reviews.map(describeReview),
      ...passedOver.map(({ reviewer, why, detail }) => `${reviewer} skipped (${why}): ${detail}`),
    ]),
    titled(
      "Concerns",
      concernsOf(receipt.feature, reviews, project).map(
        ({ text, command }) => html`${text}<p class="command"><code>${commandIn(folder, command)}</code></p>`,
      ),
    ),
    titled(
      "Findings",
      findings.map(
        ({ severity, path, line, message }) => html`<b>${severity}</b> <code>${location(path, line)}</code> ${message}`,
      ),
    ),
    titled(
      "Evidence",
      evidence.map((file) => evidenceFile(file, screenshots)),
    ),
    titled("Files changed", Object.keys(files).length > 0 ? [someOf(Object.keys(files), 20)] : []),
  ];
}

/** Foreman sees what building costs only in `foreman run`. */
export function buildingCost(receipts: readonly Receipt[]): string {
  const turns = receipts.map((receipt) => callsOn(receipt, "implementer"));
  const unknown = turns.filter(({ length }) => length === 0).length;
  if (unknown === receipts.length) return "unknown";
  const rest = unknown > 0 ? `; unknown for ${count(unknown, "receipt")}` : "";
  return `${count(turns.flat().length, "turn")}: ${describeTotals(totalsOf(turns.flat()))}${rest}`;
}

export function reviewCost(receipts: readonly Receipt[]): string {
  const calls = receipts.flatMap((receipt) => callsOn(receipt, "reviewer"));
  return calls.length === 0 ? "none" : `${count(calls.length, "review")}: ${describeTotals(totalsOf(calls))}`;
}

function proofs(reviews: readonly Review[], index: number): Part {
  return reviews.map(({ reviewer, criteria }) =>
    criteria
      .filter((criterion) => criterion.index === index)
      .map(({ reason, evidence }) => {
        const places = evidence.map(({ path, line }) => html` <code>${location(path, line)}</code>`);
        return html`<p class="soft small">${reviewer}: ${reason}${places}</p>`;
      }),
  );
}

function evidenceFile(file: NonNullable<CheckResult["evidence"]>[number], screenshots: Screenshots): Html {
  const shot = screenshots.get(file.sha256);
  return html`${file.name} <span class="soft">${amount(file.bytes)} bytes${shot && "absent" in shot && `, ${ABSENT[shot.absent]}`}</span>
    <code>${file.path}</code>${shot && "url" in shot && html`<img data-picture="${file.sha256}" alt="${file.name}">`}`;
}
