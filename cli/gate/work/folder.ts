import fs from "node:fs";
import path from "node:path";
import type { Project } from "../../project/project";
import { isFile, withScratchFolder } from "../../system/files";
import { git } from "../../system/git";
import type { CheckResult, Finding } from "../../tasks/receipt";
import { Change } from "../change/change";
import { withCopy } from "../change/copy";
import { buildTree } from "../change/trees";
import { type Check, type CheckRun, checksOf, runCheck } from "../checks";
import { guard, reviewerFiles } from "../guard/guard";
import { runChecks } from "../run-checks";
import type { Submission } from "../submission";
import { changedTerms } from "../terms";
import type { Stop } from "../verdict";
import {
  differing,
  type FoundFile,
  idsOf,
  isImage,
  type Reference,
  type Survey,
  survey,
  type WorkFolder,
} from "./folder-contents";
import { changedMeanwhile, MAX_LEFT_OUT, type Work } from "./work";

/** A task's folder of deliverables, and what its layout asks of it. */
export interface Deliverables {
  folder: WorkFolder;
  /** The file that holds the criteria, for findings to name. */
  termsFile: string;
  /** What the caller has found for itself. */
  findings?: readonly Finding[];
  needsScreenshot?: boolean;
  /** They join the input, each at its `path`. */
  references?: readonly Reference[];
}

/**
 * The files go into a scratch repository, so that the guard and the reviewer can read them as a change.
 * `run:` criteria run in the real folder, since they may need what lies around it.
 */
export function folderWork(submission: Submission, deliverables: Deliverables): Work {
  const { project, fixed, terms } = submission;
  const { folder, needsScreenshot } = deliverables;
  return {
    withSnapshot: (use) =>
      withScratchFolder((scratch) => {
        const { found, change } = stage(deliverables, scratch);
        const changedSince = (): string[] => differing(idsOf(found), survey(folder, folder.output));
        copyInto(change, project.root, reviewerFiles([...fixed.reviewers, ...terms.reviewers], ""));
        return withCopy(change.repository, (copy) =>
          use({
            change,
            copy,
            contents: { tree: found.hash, files: idsOf(found), leftOut: found.leftOut.slice(0, MAX_LEFT_OUT) },
            evidenceBase: folder.root,
            tier: terms.tier,
            obstacle: undefined,
            secretRemedy: "A deliverable holds no secret: take it out, and say where it is kept.",
            guard: (isApproved) => findingsIn(submission, deliverables, found, change, isApproved),
            lacks: () => (found.files.every(({ isEmpty }) => isEmpty) ? nothingDelivered(folder, found) : undefined),
            runChecks: async () => {
              const runs = await runChecks(checksOf(terms), (check) => runInFolder(submission, folder, check));
              const checks = runs.map(({ result }) => result);
              const failed = runs.at(-1)?.stop;
              if (failed) return { checks, stop: failed };
              const changed = changedSince();
              if (changed.length > 0) return { checks, stop: changedMeanwhile(changed) };
              return { checks, stop: needsScreenshot ? lacksScreenshot(folder, found, checks) : undefined };
            },
            changedSince,
          }),
        );
      }),
  };
}

/** The gate's view of a project whose work is a folder. Its results are cached in `cache`. */
export function folderProject(project: Project, cache: string): Project {
  return { ...project, prefix: "", shared: cache };
}

/** Runs one criterion in the work's own folder. What it prints is shown without the secrets. */
export async function runInFolder(
  { project, timeouts, logFolder, progress }: Pick<Submission, "project" | "timeouts" | "logFolder" | "progress">,
  folder: WorkFolder,
  check: Check,
): Promise<CheckRun> {
  const { stop, ...run } = await runCheck(check, {
    cwd: folder.root,
    copyOf: project,
    timeoutSeconds: timeouts.check,
    logFolder,
    evidence: { folder: path.join(logFolder, "evidence"), base: folder.root },
    progress,
  });
  const tail = folder.secrets.reduce((text, secret) => text?.replaceAll(secret, "[secret]"), stop?.tail);
  return { ...run, stop: stop && { ...stop, tail } };
}

/** Makes a repository in which the base holds the task's input, and the change adds the deliverables. */
function stage({ folder, references = [] }: Deliverables, scratch: string): { found: Survey; change: Change } {
  const [top, blobs] = [path.join(scratch, "work"), path.join(scratch, "blobs")];
  fs.mkdirSync(blobs);
  git(scratch, ["init", "--quiet", "--template=", "--object-format=sha1", top]);
  const repository = { top, gitDir: path.join(top, ".git"), commonDir: path.join(top, ".git") };

  const keep = (id: string, bytes: Buffer): void => fs.writeFileSync(path.join(blobs, id), bytes);
  const found = survey(folder, folder.output, keep);
  const input = [...(folder.input === undefined ? [] : survey(folder, folder.input, keep).files), ...references];
  for (const { id, bytes } of references) keep(id, bytes);
  const stored = fs.readdirSync(blobs).map((id) => `../blobs/${id}\n`);
  git(top, ["hash-object", "-w", "--no-filters", "--stdin-paths"], { input: stored.join("") });

  const treeOf = (files: readonly FoundFile[]): string =>
    buildTree(repository, (index) =>
      index.put(files.flatMap(({ path, id, holdsSecret }) => (holdsSecret ? [] : { path, id, mode: "100644" }))),
    );
  return { found, change: new Change(repository, treeOf(input), treeOf([...input, ...found.files]), () => false) };
}

/** A custom reviewer's command may name files beside the settings. The review looks for them in the repository. */
function copyInto({ repository }: Change, home: string, names: readonly string[]): void {
  for (const name of names) {
    if (name.length > 255 || !isFile(path.join(home, name))) continue;
    fs.cpSync(path.join(home, name), path.join(repository.top, name), { dereference: true });
  }
}

function findingsIn(
  { fixed, terms, explanation }: Submission,
  { termsFile, findings = [] }: Deliverables,
  { files }: Survey,
  change: Change,
  isApproved: boolean,
): Finding[] {
  const { exemptions } = explanation || isApproved ? terms : fixed;
  const leaks = files.filter(({ holdsSecret }) => holdsSecret);
  return [
    ...changedTerms(fixed, terms, termsFile),
    ...findings,
    ...leaks.map(({ path }): Finding => ({ kind: "secret", severity: "block", path, message: "holds a password" })),
    // Nothing here is committed, so a file may have any size.
    ...guard({ change, prefix: "", exemptions, reviewers: [] }).filter(({ kind }) => kind !== "huge-file"),
  ];
}

function nothingDelivered({ output, elsewhere = [] }: WorkFolder, { leftOut }: Survey): Stop {
  const aside = leftOut.length > 0 ? ` Links and accounts of the work do not count: ${leftOut[0]}.` : "";
  const others = elsewhere.flatMap(({ partOf, place }) => (partOf === output ? `, and so is ${place}` : []));
  const reasons = [`${output ? `${output}/` : "The folder"} is empty${others.join("")}.${aside}`];
  return { code: "no-work", outcome: "refused", step: "snapshot", reasons, remedy: "Put the deliverables there." };
}

function lacksScreenshot({ root }: WorkFolder, { files }: Survey, checks: readonly CheckResult[]): Stop | undefined {
  if (files.some((file) => file.isImage)) return undefined;
  const left = checks.flatMap(({ evidence = [] }) => evidence);
  if (left.some((file) => isImage(fs.readFileSync(path.join(root, file.path))))) return undefined;
  return {
    code: "no-screenshot",
    outcome: "refused",
    step: "checks",
    reasons: ["A user interface must be seen working in a browser, and there is no screenshot."],
    remedy: "Put screenshots among the deliverables, or have a `run:` criterion leave them in $FOREMAN_EVIDENCE.",
  };
}
