import picomatch from "picomatch";
import type { Finding } from "../../tasks/receipt";
import type { Change } from "../change/change";
import type { Snapshot } from "../change/snapshot";
import { guard } from "../guard/guard";
import { hiddenSource } from "../guard/hidden-source";
import { NEVER_COMMITTED } from "../guard/secrets";
import type { Submission } from "../submission";
import { changedTerms } from "../terms";
import type { Stop, Verdict } from "../verdict";

export function guardStep(submission: Submission, change: Change, snapshot: Snapshot, approved: boolean): Finding[] {
  const { project, work, fixed, terms, explanation } = submission;
  // A new exemption is itself a changed term, and counts once a reviewer or a person hears of it.
  const { exemptions } = explanation || approved ? terms : fixed;
  const isExempt = picomatch(
    exemptions.map((glob) => project.prefix + glob),
    { dot: true },
  );
  return [
    ...changedTerms(fixed, terms, project.list.name),
    ...submission.listFindings(change),
    ...guard({ change, prefix: project.prefix, exemptions, reviewers: fixed.reviewers }),
    ...hiddenSource(project, change, work && Date.parse(work.since), snapshot.untracked.excluded).filter(
      ({ path }) => !isExempt(path),
    ),
  ];
}

/** An explanation and a person's approval are the only ways past a `block`, and neither is a way past a secret. */
export function refusalFor(
  step: Stop["step"],
  { findings, approval }: Verdict,
  explanation: string | undefined,
): Stop | undefined {
  const blocks = findings.filter((finding) => finding.severity === "block");
  const refuse = (code: Stop["code"], remedy: string): Stop => ({
    code,
    outcome: "refused",
    step,
    reasons: blocks.map(describeFinding),
    remedy,
  });
  if (blocks.some((finding) => NEVER_COMMITTED.includes(finding.kind))) {
    return refuse(
      "secret-or-huge-file",
      "Secrets and huge files are never committed: remove it, or ignore it in .gitignore. For a test fixture, add its path to guard.allow in ai/foreman.json, and say why with --explain.",
    );
  }
  if (blocks.length === 0 || explanation || approval) return undefined;
  return refuse(
    "blocking-finding",
    'If the criteria call for this, tell the reviewer so: --explain "why" (or a person can run `foreman approve`). Otherwise undo it, and mend the code.',
  );
}

export function describeFinding({ kind, path, line, message }: Finding): string {
  return `${path}${line ? `:${line}` : ""}: ${message.split("\n")[0]} [${kind}]`;
}
