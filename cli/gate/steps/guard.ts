import picomatch from "picomatch";
import { rootFilesOf } from "../../project/config-root";
import type { Project } from "../../project/project";
import type { Finding } from "../../tasks/receipt";
import type { Change } from "../change/change";
import type { Snapshot } from "../change/snapshot";
import { guard } from "../guard/guard";
import { hiddenSource } from "../guard/hidden-source";
import { NEVER_COMMITTED } from "../guard/secrets";
import { REVIEWER_TEST } from "../review/reviewer-tests";
import { standInNotices } from "../stand-ins";
import type { Submission } from "../submission";
import { changedTerms } from "../terms";
import type { Evidence, Stop } from "../verdict";
import type { GitSubmission } from "../work/git";
import { listFindingsOf } from "./backlog";

export function guardStep(submission: GitSubmission, change: Change, snapshot: Snapshot, approved: boolean): Finding[] {
  const { project, work, backlog, fixed, terms, explanation } = submission;
  // A new exemption is itself a changed term, and counts once a reviewer or a person accepts it.
  const { exemptions } = explanation || approved ? terms : fixed;
  const isExempt = picomatch(
    exemptions.map((glob) => project.prefix + glob),
    { dot: true },
  );
  const ofList = work?.isAdhoc ? [] : listFindingsOf(backlog, work, change);
  return [
    ...changedTerms(fixed, terms, project.list.name),
    ...editedRootFiles(project, change),
    ...standInNotices(submission.replacedReviewers, terms),
    // With no claim, a tick that is not committed yet is one that was imported or inherited.
    ...ofList.filter(({ kind }) => work || kind !== "status-forged"),
    ...guard({ change, prefix: project.prefix, exemptions, reviewers: fixed.reviewers }),
    ...hiddenSource(project, change, work, snapshot.untracked.excluded).filter(({ path }) => !isExempt(path)),
  ];
}

/** A linked worktree inherits from the main one, so an edit of the root's settings there shows in no term until it lands. */
function editedRootFiles(project: Project, change: Change): Finding[] {
  const files = rootFilesOf(project).flatMap(({ home, inRepository }) =>
    home === project.root ? [] : (inRepository ?? []),
  );
  const message = "holds the settings that this project inherits, and was changed";
  return change.files
    .filter(({ path }) => files.includes(path))
    .map(({ path }) => ({ kind: "terms-changed", severity: "block", path, message }));
}

export const ADD_THE_TESTS =
  'Add each test as it is, at its path from the top of the repository, and fix the code until it passes. If a test is wrong, tell the reviewer why: --explain "why".';

/** An explanation and a person's approval are the only ways past a `block`, and neither is a way past a secret. */
export function refusalFor(
  step: Stop["step"],
  { findings, approval }: Evidence,
  { explanation, lastRejection }: Submission,
  secretRemedy: string,
): Stop | undefined {
  const blocks = findings.filter((finding) => finding.severity === "block");
  const refuse = (code: Stop["code"], remedy: string): Stop => ({
    code,
    outcome: "refused",
    step,
    reasons: blocks.map(describeFinding),
    remedy,
  });
  if (blocks.some(({ kind }) => NEVER_COMMITTED.includes(kind))) return refuse("secret-or-huge-file", secretRemedy);
  if (blocks.length === 0 || explanation || approval) return undefined;
  const tests = lastRejection?.tests.filter((test) =>
    blocks.some(({ kind, path }) => kind === REVIEWER_TEST && path === test.path),
  );
  if (tests?.length) return { ...refuse("blocking-finding", ADD_THE_TESTS), tests };
  return refuse(
    "blocking-finding",
    'If the criteria call for this, tell the reviewer so: --explain "why" (or a person can run `foreman approve`). Otherwise undo it, and fix the code.',
  );
}

export function describeFinding({ kind, path, line, message }: Finding): string {
  return `${path}${line ? `:${line}` : ""}: ${message.split("\n")[0]} [${kind}]`;
}
