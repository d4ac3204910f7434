import fs from "node:fs";
import path from "node:path";
import { UNRUN_REMEDY, unrunTestsOnDisk } from "../../gate/suites/unrun";
import { describeUnrun } from "../../gate/verdict";
import { CHECK_NAMES, type CheckName, parseSlots, readChecks } from "../../project/capabilities";
import { type FixableFinding, unreadable } from "../../project/findings";
import { type Project, withProjectLock, worksOutsideGit } from "../../project/project";
import { adoptNewChecks, detect, newlyFoundChecks } from "../../project/scan/scan";
import { isStateIgnored } from "../../project/state";
import { locateAgent, resolveAgent } from "../../providers/agent";
import { loginState } from "../../providers/ask";
import { reviewerSuggestions } from "../../providers/listing";
import { Failure, ifReadable } from "../../system/errors";
import { readText, writeFile } from "../../system/files";
import { git, gitVersion, isGitOlderThan, isIgnored, OLDEST_GIT, tryGit } from "../../system/git";
import { brief, someOf } from "../../system/text";
import type { ListState } from "./list";

/** `--fix` may add a check, but never changes or removes one: that could weaken the gate. */
export function checkCapabilities({ project }: ListState): FixableFinding[] {
  const { file, name } = project.capabilities;
  const content = readText(file, name);
  const slots = content && parseSlots(content.text, name);
  let found: Partial<Record<CheckName, string>>;
  try {
    found = detect(project).checks;
  } catch (error) {
    return [unreadable(error, null)];
  }
  const shown = (command: string): string => (command ? `\`${brief(command, 100)}\`` : "nothing");
  return CHECK_NAMES.flatMap((check): FixableFinding[] => {
    const [stored, detected] = [slots?.[check].command ?? "", found[check] ?? ""];
    if (slots?.[check].edited || stored === detected) return [];
    const adopt = (): string => {
      adoptNewChecks(project);
      return `Added the ${check} check.`;
    };
    const message = `The ${check} check runs ${shown(stored)}, but the project's files now give ${shown(detected)}.`;
    const [remedy, fix] = ["Run `foreman scan`.", stored ? undefined : adopt];
    return [{ kind: "stale-capabilities", severity: "warning", path: name, message, remedy, fix }];
  });
}

/** Uses the checks that `done` would run, including the new ones that it would add first. */
export function checkUnrunTests({ project, config }: ListState): FixableFinding[] {
  const checks = ifReadable(() => ({ ...newlyFoundChecks(project), ...readChecks(project) }));
  const unrun = config && checks ? unrunTestsOnDisk(project.root, checks) : [];
  if (unrun.length === 0) return [];
  const found = { kind: "unrun-tests", path: project.capabilities.name };
  if (!config?.allowUnrunTests)
    return [
      { ...found, severity: "error", message: `${describeUnrun(unrun)} No feature can pass.`, remedy: UNRUN_REMEDY },
    ];
  const remedy = "To have them run, add a command for them and set allowUnrunTests to false.";
  return [{ ...found, severity: "info", message: `${describeUnrun(unrun)} allowUnrunTests allows it.`, remedy }];
}

export function checkLog({ project }: ListState): FixableFinding[] {
  if (!project.repository) return [];
  const { name } = project.log;
  const mergesByUnion = (): boolean => git(project.root, ["check-attr", "merge", "--", name]).endsWith(": union");
  const findings: FixableFinding[] = [];
  const about = { severity: "warning", path: name } as const;

  if (isIgnored(project.root, name)) {
    // Git reads no rule inside a folder that is itself ignored, and ours must not undo the user's `ai/*`.
    const solution =
      isIgnored(project.root, "ai") || isStateIgnored(project)
        ? { remedy: `Remove the rule that \`git check-ignore -v ${name}\` shows.` }
        : addRule(project, "ai/.gitignore", "!progress.log", () => !isIgnored(project.root, name));
    findings.push({ kind: "ignored-log", ...about, message: `Git ignores ${name}, so no clone gets it.`, ...solution });
  }
  if (!mergesByUnion()) {
    const message = `${name} lacks merge=union, so two branches that write to it will conflict.`;
    const solution = addRule(project, "ai/.gitattributes", "progress.log merge=union", mergesByUnion);
    findings.push({ kind: "log-merge", ...about, message, ...solution });
  }
  return findings;
}

/** Only a project with receipts has anything to fold. */
export function checkGenerated({ project }: ListState): FixableFinding[] {
  if (!project.repository || !fs.existsSync(project.receipts.file) || isStateIgnored(project)) return [];
  // A user who has turned the attribute off has chosen to see the files.
  const isChosen = (file: string): boolean =>
    !git(project.root, ["check-attr", "linguist-generated", "--", `ai/${file}`]).endsWith(": unspecified");
  return ["receipts/*.json", "progress/**/progress.log"]
    .filter((pattern) => !isChosen(pattern))
    .map((pattern) => ({
      kind: "not-generated",
      severity: "info",
      path: "ai/.gitattributes",
      message: `ai/${pattern} is not marked as generated, so a pull request shows those files in full.`,
      ...addRule(project, "ai/.gitattributes", `${pattern} linguist-generated=true`, () => isChosen(pattern)),
    }));
}

export function checkRepository({ project }: ListState): FixableFinding[] {
  if (worksOutsideGit(project)) return [];
  if (!project.repository) {
    const message = "The project is not in a git repository, which the gate needs.";
    const command = "foreman init";
    return [{ kind: "no-repository", severity: "error", path: null, message, remedy: `Run \`${command}\`.`, command }];
  }
  if (["GIT_AUTHOR_IDENT", "GIT_COMMITTER_IDENT"].every((name) => tryGit(project.root, ["var", name]))) return [];
  const message = "Git has no name and email for you, so `foreman done` cannot commit.";
  const remedy = 'Run `git config user.name "Your Name"` and `git config user.email you@example.com`.';
  return [{ kind: "git-identity", severity: "warning", path: null, message, remedy }];
}

export function checkGitVersion({ project }: ListState): FixableFinding[] {
  if (!project.repository || !isGitOlderThan(OLDEST_GIT, project.root)) return [];
  const message = `Git ${gitVersion(project.root)} is too old for the gate.`;
  return [{ kind: "old-git", severity: "error", path: null, message, remedy: `Install git ${OLDEST_GIT} or later.` }];
}

/** One reviewer is enough, so the state of each is only information. */
export async function checkReviewers({ project, config }: ListState): Promise<FixableFinding[]> {
  if (!config) return [];
  const path = project.config.name;
  const findings: FixableFinding[] = [];
  const agents = [...new Set(config.reviewers)].flatMap((name) => {
    try {
      return resolveAgent(name, config.agents);
    } catch (error) {
      findings.push({ ...unreadable(error, path), kind: "unknown-reviewer" });
      return [];
    }
  });
  const logins = await Promise.all(
    agents.map(async (agent) => ({ agent, ...(await loginState(agent, project.root)) })),
  );
  const ready = logins.filter(({ state }) => state === "in").map(({ agent }) => agent.name);
  const others = ready.length > 0 ? ` Logged in: ${someOf(ready)}.` : "";
  for (const { agent, state, remedy } of logins) {
    if (!remedy) continue;
    const [kind, how] = !locateAgent(agent, project.root)
      ? ["reviewer-absent", "is not installed"]
      : state === "out"
        ? ["reviewer-logged-out", "is not logged in"]
        : ["reviewer-unchecked", "is installed, but only a model call could show whether it is logged in"];
    findings.push({ kind, severity: "info", path, message: `The reviewer ${agent.name} ${how}.${others}`, remedy });
  }
  for (const { message, remedy } of reviewerSuggestions(config, project.root))
    findings.push({ kind: "reviewer-suggested", severity: "info", path, message, remedy });
  if (logins.every(({ state }) => state === "out")) {
    const message = "No reviewer is installed and logged in, so nothing that needs a review can pass.";
    const remedy = "Set one up, and name it with `foreman config reviewers <name>`.";
    findings.push({ kind: "no-reviewer", severity: "warning", path, message, remedy });
  }
  return findings;
}

function addRule(
  project: Project,
  name: string,
  rule: string,
  isApplied: () => boolean,
): Pick<FixableFinding, "remedy" | "fix"> {
  const file = path.join(project.root, name);
  const append = (): string => {
    const { text, bom } = readText(file, name) ?? { text: "", bom: false };
    const eol = text.includes("\r\n") ? "\r\n" : "\n";
    if (!text.trimEnd().endsWith(rule))
      writeFile(file, { text: text + (/[^\n]$/.test(text) ? eol : "") + rule + eol, bom });
    if (isApplied()) return `Added \`${rule}\` to ${name}.`;
    throw new Failure("refused", `Another rule overrides the one in ${name}.`, "Look in .git/info/ for it.");
  };
  return {
    remedy: `Add \`${rule}\` to ${name}, or run \`foreman doctor --fix\`.`,
    fix: () => withProjectLock(project, append),
  };
}
