import { describeFinding } from "../../gate/steps/guard";
import { readChecks } from "../../project/capabilities";
import { readConfig } from "../../project/config";
import { type Project, requireRepository } from "../../project/project";
import { gitList } from "../../system/git";
import { maskStrings } from "../../system/secrets";
import { stemOfFeature, stemOfReceipt } from "../../tasks/receipts";
import { trailersIn } from "../adhoc/trailers";
import { identityOf, receiptsAt } from "../verify/explanations";
import { guardRange, type Range } from "../verify/range";
import { adhocEntry, type Commit, type Entry, featureEntry, type Waiver } from "./entries";

/** What a person needs in order to judge a branch. It is read from the commits, and nothing is run. */
export interface BranchSummary {
  /** Where the branch left its base, and HEAD. */
  from: string;
  head: string;
  /** How many files it changes, without foreman's state. */
  files: number;
  /** `block` findings that nobody has explained. */
  unexplained: string[];
  /** Those that were let through, by the gate or by a trailer that somebody typed. */
  waived: Waiver[];
  /** The guard's notices. */
  notices: string[];
  /** The features that it verifies and its ad hoc commits, in the order of the commits. */
  entries: Entry[];
  /** The subjects of its other commits, except those that only change ai/. */
  otherCommits: string[];
}

export async function branchSummary(project: Project, base: string, tip = "HEAD"): Promise<BranchSummary> {
  const present = { config: readConfig(project), checks: readChecks(project) };
  return summaryOf(project, guardRange(project, base, present, false, tip));
}

export function summaryOf(project: Project, { report, change, baseConfig }: Range): BranchSummary {
  const { from, head, findings } = report;
  const usualTier = baseConfig.tier;
  const old = new Set(receiptsAt(project, from).map(identityOf));
  const receipts = receiptsAt(project, head).filter((receipt) => !old.has(identityOf(receipt)));
  const commits = commitsIn(project, from, head);
  const adhoc = commits.filter(({ message }) => trailersIn(message, "Foreman-Gate").length > 0);
  const places = placesInHistory(project, from, head);
  const placed = (key: string, entry: Entry) => ({ place: places.get(key) ?? 0, entry });
  const entries = [
    ...receipts.map((receipt) => placed(stemOfFeature(receipt.feature), featureEntry(receipt, usualTier))),
    ...adhoc.map((commit) => placed(commit.id, adhocEntry(commit, usualTier))),
  ]
    .sort((a, b) => a.place - b.place || Date.parse(a.entry.at) - Date.parse(b.entry.at))
    .map(({ entry }) => entry);

  const blocks = findings.filter(({ severity }) => severity === "block");
  const byHand = blocks.flatMap((finding) =>
    finding.explanations
      .filter(({ by, source }) => by === "trailer" && !adhoc.some(({ id }) => id === source))
      .map(({ source, text }) => ({
        source: source.slice(0, 7),
        findings: [describeFinding(finding)],
        why: text,
        by: null,
      })),
  );
  const isOfFeature = ({ message }: Commit): boolean =>
    trailersIn(message, "Feature").some((id) => receipts.some(({ feature }) => feature === id));
  const summary: BranchSummary = {
    from,
    head,
    files: change.files.length,
    unexplained: blocks.filter(({ explanations }) => explanations.length === 0).map(describeFinding),
    waived: [...entries.flatMap(({ waived }) => waived ?? []), ...byHand],
    notices: findings.filter(({ severity }) => severity === "notice").map(describeFinding),
    entries,
    otherCommits: commits
      .filter((commit) => !adhoc.includes(commit) && !isOfFeature(commit))
      .map(({ id, subject }) => `${id.slice(0, 7)} ${subject}`),
  };
  return maskStrings(summary, ["from", "head"]);
}

/**
 * The place of each commit in a range, by its id, and of each receipt's last change, by its stem. Dates cannot give
 * this order: git keeps only whole seconds, and a rebase changes the dates of commits but not those of receipts.
 */
function placesInHistory(project: Project, from: string, head: string): Map<string, number> {
  const folder = `${project.prefix}${project.receipts.name}/`;
  const everyCommit = ["--full-history", "--sparse", "--no-follow", "--topo-order", "--reverse", head, `^${from}`];
  const format = ["--no-show-signature", "--format=%x00%H", "--name-only", `--relative=${folder}`];
  const commits = gitList(requireRepository(project).top, ["log", ...format, ...everyCommit, "--", folder]);
  return new Map(
    commits.flatMap((commit, place) => {
      const [id = "", ...names] = commit.split("\n");
      return [id, ...names.flatMap((name) => stemOfReceipt(name) ?? [])].map((key) => [key, place] as const);
    }),
  );
}

/** Oldest first, without merges and without commits that only change the project's ai/. */
function commitsIn(project: Project, from: string, head: string): Commit[] {
  const log = ["log", "-z", "--no-show-signature", "--no-merges", "--full-history", "--reverse", "--format=%H %cI%n%B"];
  const outsideState = [":(top)", `:(top,exclude,literal)${project.prefix}ai/`];
  const args = ["--no-literal-pathspecs", ...log, head, `^${from}`, "--", ...outsideState];
  return gitList(requireRepository(project).top, args).map((entry) => {
    const [first = "", ...lines] = entry.split("\n");
    const [id = "", at = ""] = first.split(" ");
    return { id, at, subject: lines[0] ?? "", message: lines.join("\n") };
  });
}
