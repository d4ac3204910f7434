import { Change } from "../../gate/change/change";
import { guard } from "../../gate/guard/guard";
import { listFindings } from "../../gate/steps/backlog";
import { type CheckCommands, parseChecks } from "../../project/capabilities";
import { type Config, layeredConfig, type OwnTier, ownTierOf, rootLayerOf, validLayer } from "../../project/config";
import { isTrusted, rootFilesOf } from "../../project/config-root";
import type { Layer } from "../../project/config-user";
import { type Place, type Project, requireRepository } from "../../project/project";
import { stateFilter } from "../../project/state";
import { resolveAgent } from "../../providers/agent";
import { Failure, unlessFailure } from "../../system/errors";
import { gitList, type Repository, resolveCommit, tryGit } from "../../system/git";
import { parseJson } from "../../system/json";
import type { Feature } from "../../tasks/feature";
import { parseBacklog } from "../../tasks/format";
import type { FeatureList } from "../../tasks/formats/feature-list/schema";
import { featuresAt } from "../../tasks/read-list";
import type { Finding } from "../../tasks/receipt";
import { Receipts } from "../../tasks/receipts";
import type { Terms } from "../../tasks/terms";

const FETCH = "Fetch the history: `git fetch --unshallow`, or `fetch-depth: 0` for actions/checkout.";

export function requireCommit(repository: Repository, ref: string): string {
  const commit = resolveCommit(repository.top, ref);
  if (commit) return commit;
  if (isShallow(repository)) throw new Failure("unavailable", `This shallow clone lacks "${ref}".`, FETCH);
  throw new Failure("invalid", `There is no commit "${ref}".`, "Name a commit, or a branch such as origin/main.");
}

/** The merge base. In a diff against `base` itself, the base's newer commits would look like deletions. */
export function forkPoint(repository: Repository, base: string, head: string): string {
  const commit = tryGit(repository.top, ["merge-base", base, head]);
  if (commit) return commit;
  if (isShallow(repository)) {
    throw new Failure("unavailable", "This shallow clone lacks the commit where the head left the base.", FETCH);
  }
  throw new Failure("invalid", "The base and the head share no history.", "Name the branch that this one came from.");
}

function isShallow({ top }: Repository): boolean {
  return tryGit(top, ["rev-parse", "--is-shallow-repository"]) === "true";
}

export function changeBetween(project: Project, from: string, to: string): Change {
  return new Change(requireRepository(project), from, to, stateFilter(project));
}

/** The guard's findings on a change between two commits or trees, plus the findings about the feature list. */
export function committedFindings(project: Project, change: Change, config: Config): Finding[] {
  const { repository, base, tree } = change;
  const { prefix } = project;
  const [before = [], after = []] = [base, tree].map((side) => featuresAt(repository, side, project));
  const receipts = after.length > 0 ? receiptsIn(project, tree) : undefined;
  const isVerified = (feature: Feature): boolean => receipts?.isVerified(feature) ?? false;
  return [
    ...guard({ change, prefix, ...guardTerms(config) }),
    ...listFindings(before, after, isVerified, prefix + project.list.name),
  ];
}

export function guardTerms(config: Config): Pick<Terms, "exemptions" | "reviewers"> {
  return {
    exemptions: config.guard.allow,
    reviewers: config.reviewers.map((name) => resolveAgent(name, config.agents)),
  };
}

function receiptsIn(project: Project, tree: string): Receipts {
  const folder = `${project.prefix}${project.receipts.name}/`;
  const files = gitList(requireRepository(project).top, ["ls-tree", "-z", "--name-only", tree, "--", folder]);
  const names = files.map((file) => file.slice(folder.length));
  return new Receipts(project, { ownTier: ownTierAt(project, tree) }, names);
}

/** The settings as a commit or tree has them, over the inherited ones and the user's own. */
export function configAt(project: Project, tree: string, inherited = rootLayerAt(project, tree)): Config {
  const { text = "{}", name } = fileAt(project, tree, project.config);
  return layeredConfig(parseJson(text, name), name, inherited);
}

export function ownTierAt(project: Project, tree: string): OwnTier {
  const { text = "{}", name } = fileAt(project, tree, project.config);
  return ownTierOf(validLayer(parseJson(text, name), name));
}

/** What a project inherits at a commit. A root's file that this repository does not track is read as it is now. */
export function rootLayerAt(project: Project, tree: string): Layer {
  const { top } = requireRepository(project);
  for (const found of rootFilesOf(project)) {
    const { file, home, inRepository } = found;
    const text = inRepository && tryGit(top, ["cat-file", "blob", `${tree}:${inRepository}`]);
    const name = `${inRepository} at ${tree.slice(0, 12)}`;
    if (text) return rootLayerOf({ ...found, name }, parseJson(text.replace(/^\ufeff/, ""), name));
    const isNewer = inRepository && gitList(top, ["ls-files", "-z", "--", inRepository]).length > 0;
    if (!isNewer && isTrusted(file, home)) return rootLayerOf(found);
  }
  return {};
}

/** `undefined` where there is none that can be read. */
export function listAt(project: Project, tree: string): FeatureList | undefined {
  const { text, name } = fileAt(project, tree, project.list);
  return unlessFailure(() => (text === undefined ? undefined : parseBacklog(project, text, name)));
}

export function checksAt(project: Project, tree: string): CheckCommands {
  const { text, name } = fileAt(project, tree, project.capabilities);
  return text === undefined ? {} : parseChecks(text, name);
}

function fileAt(project: Project, tree: string, { name }: Place): { text: string | undefined; name: string } {
  const text = tryGit(requireRepository(project).top, ["cat-file", "blob", `${tree}:${project.prefix}${name}`]);
  return { text: text?.replace(/^\ufeff/, ""), name: `${name} at ${tree.slice(0, 12)}` };
}
