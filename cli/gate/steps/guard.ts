import type { Finding } from "../../backlog/receipt";
import type { Change } from "../change/change";
import { guard } from "../guard/guard";
import { NEVER_COMMITTED } from "../guard/secrets";
import { changedTerms } from "../guard/terms";
import type { Submission } from "../submission";
import type { Stop, Verdict } from "../verdict";

export function guardStep(submission: Submission, change: Change): Pick<Verdict, "findings" | "explanation" | "stop"> {
  const { project, fixed, terms, explanation } = submission;
  // A new exemption is itself a changed term, and counts once an explanation puts it to the reviewer.
  const { exemptions } = explanation ? terms : fixed;
  const findings = [
    ...changedTerms(fixed, terms),
    ...guard({ change, prefix: project.prefix, exemptions, reviewers: fixed.reviewers }),
  ];
  const blocks = findings.filter((finding) => finding.severity === "block");
  const refuse = (remedy: string): Stop => ({
    outcome: "refused",
    step: "guard",
    reasons: blocks.map(describeFinding),
    remedy,
  });

  if (blocks.some((finding) => NEVER_COMMITTED.includes(finding.kind))) {
    const remedy =
      "Secrets and huge files are never committed: remove it, or ignore it in .gitignore. For a test fixture, add its path to guard.allow in ai/foreman.json, and say why with --explain.";
    return { findings, explanation: null, stop: refuse(remedy) };
  }
  // With nothing to explain, an explanation would only be the implementer's account of its own work.
  if (blocks.length === 0) return { findings, explanation: null };
  if (explanation) return { findings, explanation };
  return {
    findings,
    explanation: null,
    stop: refuse('Undo it. If it is right, put it to the reviewer: --explain "why".'),
  };
}

export function describeFinding({ kind, path, line, message }: Finding): string {
  return `${path}${line ? `:${line}` : ""}: ${message} [${kind}]`;
}
