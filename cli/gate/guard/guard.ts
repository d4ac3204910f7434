import path from "node:path";
import picomatch from "picomatch";
import { groupBy } from "../../system/objects";
import type { Finding } from "../../tasks/receipt";
import type { Terms } from "../../tasks/terms";
import type { Change } from "../change/change";
import { checkCommands } from "./rules/check-commands";
import { checkSettings } from "./rules/check-settings";
import { earlyExits } from "./rules/exits";
import { lostTests } from "./rules/lost-tests";
import { markedTests } from "./rules/marked-tests";
import { noCode } from "./rules/no-code";
import { casesOf, type Rule } from "./rules/rule";
import { skippedTests } from "./rules/skipped-tests";
import { specialCases } from "./rules/special-cases";
import { suspectPatterns } from "./rules/suspect-patterns";
import { syntaxErrors } from "./rules/syntax-errors";
import { uncalled } from "./rules/uncalled";
import { stubs, swallowedErrors } from "./rules/unfinished";
import { weakenedTests } from "./rules/weakened-tests";
import { secretsAndHugeFiles } from "./secrets";

const RULES: readonly Rule[] = [
  secretsAndHugeFiles,
  syntaxErrors,
  lostTests,
  skippedTests,
  markedTests,
  earlyExits,
  checkCommands,
  checkSettings,
  suspectPatterns,
  weakenedTests,
  specialCases,
  stubs,
  swallowedErrors,
  uncalled,
  noCode,
];

export interface GuardInput {
  change: Change;
  /** From the repository's top to the project, which is where `exemptions` start. */
  prefix: string;
  exemptions: readonly string[];
  reviewers: Terms["reviewers"];
}

/** Reads a change for shortcuts. It runs nothing, and needs no model. */
export function guard({ change, prefix, exemptions, reviewers }: GuardInput): Finding[] {
  const matches = picomatch([...exemptions], { dot: true });
  const isExempt = (file: string): boolean => matches(path.posix.relative(`/${prefix}`, `/${file}`));
  const findings = RULES.flatMap((rule) => rule(change, prefix)).filter((finding) => !isExempt(finding.path));
  return [...onePerFileAndKind(findings), ...editedReviewers(change, reviewerFiles(reviewers, prefix))];
}

/** The words of each custom reviewer's command as paths in the repository. Some of them are not files. */
export function reviewerFiles(reviewers: Terms["reviewers"], prefix: string): string[] {
  const words = reviewers.flatMap(({ config }) => (config.command ? [...config.command, ...(config.args ?? [])] : []));
  const files = words.filter((word) => !path.isAbsolute(word)).map((word) => path.posix.join(prefix, word));
  return files.filter((file) => !file.startsWith("../"));
}

/** The message counts the others, so that an explanation of the first does not hide them. */
function onePerFileAndKind(findings: readonly Finding[]): Finding[] {
  const groups = groupBy(findings, ({ kind, path }) => `${kind} ${path}`);
  return [...groups.values()].map(([first, ...others]) => {
    if (others.length === 0) return first;
    const message = `${first.message}, and ${others.length} more of this kind`;
    return { ...first, message, details: casesOf([first, ...others]) };
  });
}

function editedReviewers(change: Change, files: readonly string[]): Finding[] {
  return change.files
    .filter(({ before }) => before && files.includes(before.path))
    .map(({ path }) => ({ kind: "terms-changed", severity: "block", path, message: "is a reviewer, and was changed" }));
}
