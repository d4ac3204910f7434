// What a feature list hides, and what it takes from outside its repository. `init` warns of these too.
import { readProjectLayer, rootLayerOf } from "../../project/config";
import { findRootFile } from "../../project/config-root";
import type { Finding } from "../../project/findings";
import { STREAM_FOLDERS } from "../../project/layouts/workstreams";
import { type Project, tickProjectAt } from "../../project/project";
import type { Tier } from "../../project/tiers";
import { ifReadable } from "../../system/errors";
import { existsIn } from "../../system/files";
import { count, someOf } from "../../system/text";
import { type Feature, isFinished } from "../../tasks/feature";
import { featuresIfReadable } from "../../tasks/read-list";
import { Receipts } from "../../tasks/receipts";

interface Subject {
  project: Project;
  features?: readonly Feature[];
}

/** The open tasks of a tick.md beside the list that the list lacks. A workstream's tasks are still in its context. */
export function checkHiddenTasks({ project, features = [] }: Subject): Finding[] {
  const tick = project.format === "json" && tickProjectAt(project.root);
  if (!tick) return [];
  const letters = (text: string): string => text.replace(/\([^()]*\)\s*$|[^\p{L}\p{N}]/gu, "");
  const known = new Set(features.map(({ description }) => letters(description)));
  const isStream = (tag: string): boolean => STREAM_FOLDERS.some((name) => existsIn(project.root, `${name}/${tag}`));
  const titles = (featuresIfReadable(tick) ?? [])
    .filter((task) => !isFinished(task) && !known.has(letters(task.description)) && !task.tags.some(isStream))
    .map(({ description }) => description);
  if (titles.length === 0) return [];
  const { name } = tick.list;
  const message = `${name} has ${count(titles.length, "open task")} that \`foreman next\` does not offer, because the feature list comes first: ${someOf(titles, 3)}.`;
  const remedy = `To bring them in: foreman import ${name}`;
  return [{ kind: "hidden-backlog", severity: "warning", path: name, message, remedy }];
}

/** A receipt counts only for its own tier, so a tier that is inherited must be the same wherever receipts are read. */
export function checkInheritedTier({ project, features = [] }: Subject): Finding[] {
  const found = findRootFile(project);
  const tier = found && ifReadable(() => !readProjectLayer(project).tier && rootLayerOf(found).tier);
  if (!found || !tier || tier === "standard") return [];
  const receipts = new Receipts(project);
  const older = features.filter(
    (each) => receipts.isVerified(each, "standard") && !receipts.isVerified(each, tier as Tier),
  );
  const warn = (why: string, remedy: string): Finding[] => {
    const message = `The tier ${tier} comes from ${found.name}. ${why}`;
    return [{ kind: "inherited-tier", severity: "warning", path: project.config.name, message, remedy }];
  };
  if (older.length > 0)
    return warn(
      `${count(older.length, "feature")} passed at the standard tier.`,
      "To keep their receipts: foreman config tier standard",
    );
  if (!project.repository || found.inRepository) return [];
  return warn(
    "CI and other clones do not have that file, so they will not accept the receipts.",
    `Set it here too: foreman config tier ${tier}`,
  );
}
