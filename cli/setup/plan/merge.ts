import { warningsOnTier } from "../../features/edit-list";
import { openProject } from "../../features/loaded-list";
import { readConfig } from "../../project/config";
import { findListProject, listProjectAt, type Project, withProjectLock } from "../../project/project";
import type { Session } from "../../project/session";
import { Failure } from "../../system/errors";
import { count, someOf } from "../../system/text";
import { changeList } from "../../tasks/change-list";
import type { Feature } from "../../tasks/feature";
import { record } from "../../tasks/log";
import { readList } from "../../tasks/read-list";
import { init } from "../init";
import { type Draft, type DraftContext, deprecateOriginal, draft, requireSplittable } from "./draft";
import { bullets } from "./planner";
import type { Proposed } from "./proposal";

interface MergeOptions extends Pick<DraftContext, "skipKnown" | "fields"> {
  split?: string;
  dryRun?: boolean;
  /** For a project that has yet to be set up. */
  goal?: string;
}

export interface Merged {
  added: Feature[];
  kept: string[];
  split: string | null;
  dryRun: boolean;
  warnings: string[];
}

/** Reads the project and its list, and writes nothing. It also works before `init`. */
export function readTarget(
  session: Session,
  options: MergeOptions,
): { project: Project; context: DraftContext; goal: string } {
  const found = findListProject(session.cwd);
  const project = found ?? listProjectAt(session.cwd);
  const list = found && readList(found);
  return {
    project,
    context: draftContext(project, list?.features ?? [], options),
    goal: list?.metadata.projectGoal ?? "",
  };
}

/** Adds all of a proposal or none. It is validated again under the lock, since the list may have changed meanwhile. */
export async function merge(session: Session, proposed: readonly Proposed[], options: MergeOptions): Promise<Merged> {
  const { split = null, dryRun = false } = options;
  const outcome = ({ added, kept, warnings }: Draft): Merged => ({ added, kept, split, dryRun, warnings });
  const preview = requireValid(draft(proposed, readTarget(session, options).context));
  if (dryRun || preview.added.length === 0) return outcome(preview);

  if (!findListProject(session.cwd)) {
    session.progress(`Set foreman up in ${(await init(session, { goal: options.goal })).root}`);
  }
  // Look the project up again, because `init` may have just created it.
  const project = await openProject(session.with({ cwd: session.cwd }));
  return withProjectLock(project, () => {
    const final = changeList(
      project,
      (editor) => {
        const made = requireValid(draft(proposed, draftContext(project, editor.features, options)));
        editor.addAll(made.added);
        if (split !== null) deprecateOriginal(editor, split, idsOf(made));
        return made;
      },
      { isImplementer: session.isImplementer },
    );
    record(project, "REPLAN", {
      feature: options.split,
      note: someOf(idsOf(final), 20),
      summary: `${split === null ? "Added" : `Split ${split} into`} ${count(final.added.length, "feature")}`,
    });
    const config = readConfig(project);
    const onTiers = new Set(final.added.flatMap((feature) => warningsOnTier(project, config, feature)));
    return outcome({ ...final, warnings: [...final.warnings, ...onTiers] });
  });
}

export function unusable(faults: readonly string[]): Failure {
  return new Failure("invalid", `Nothing was added.\n${bullets(faults)}`, "Correct those, and try again.");
}

function draftContext(
  project: Project,
  existing: readonly Feature[],
  { split, skipKnown, fields }: MergeOptions,
): DraftContext {
  const original = split === undefined ? undefined : requireSplittable(project, existing, split);
  return { existing, usualTier: readConfig(project).tier, split: original, skipKnown, fields };
}

function requireValid(made: Draft): Draft {
  if (made.faults.length > 0) throw unusable(made.faults);
  return made;
}

function idsOf({ added }: Draft): string[] {
  return added.map(({ id }) => id);
}
