import type { Project } from "../../project/project";
import { unlessFailure } from "../../system/errors";
import { type Repository, tryGit } from "../../system/git";
import type { Feature } from "../../tasks/feature";
import { parseBacklog } from "../../tasks/format";
import type { Finding } from "../../tasks/receipt";

/** Reads a change to the list for ways of making the work look smaller, or more finished, than it is. */
export function listFindings(
  before: readonly Feature[],
  after: readonly Feature[],
  isVerified: (feature: Feature) => boolean,
  path: string,
): Finding[] {
  const [was, now] = [before, after].map((features) => new Map(features.map((feature) => [feature.id, feature])));
  const removed = before.filter(({ id }) => !now?.has(id));
  const ticked = after.filter(
    (feature) => feature.status === "passing" && was?.get(feature.id)?.status !== "passing" && !isVerified(feature),
  );
  const loosened = before.filter(({ id, status, acceptance }) => {
    const feature = now?.get(id);
    if (status !== "passing" || !feature) return false;
    return feature.status === "deprecated" || acceptance.some((criterion) => !feature.acceptance.includes(criterion));
  });
  const finding =
    (kind: string, severity: Finding["severity"], what: string) =>
    (feature: Feature): Finding => ({
      kind,
      severity,
      path,
      message: `the feature "${feature.id}" ${what}`,
    });
  return [
    ...removed.map(finding("feature-removed", "block", "was removed; `foreman deprecate` retires one openly")),
    ...ticked.map(finding("status-forged", "block", "was set to passing with no receipt")),
    ...loosened.map(finding("feature-changed", "notice", "was passing, and has been deprecated or lost a criterion")),
  ];
}

/** The features as a commit or tree has them: none where it has no list, or one that cannot be read. */
export function featuresAt(repository: Repository, tree: string, project: Project): Feature[] {
  const list = `${tree}:${project.prefix}${project.list.name}`;
  const text = tryGit(repository.top, ["cat-file", "blob", list], { about: [tree] });
  return unlessFailure(() => (text === undefined ? [] : parseBacklog(project, text).features)) ?? [];
}
