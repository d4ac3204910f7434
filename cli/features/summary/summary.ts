import { describeFinding } from "../../gate/steps/guard";
import { readChecks } from "../../project/capabilities";
import { readConfig } from "../../project/config";
import { type Project, requireRepository } from "../../project/project";
import { gitList } from "../../system/git";
import { maskStrings } from "../../system/secrets";
import { trailersIn } from "../adhoc/trailers";
import { identityOf, receiptsAt } from "../verify/explanations";
import { guardRange, type Range } from "../verify/range";
import { adhocEntry, type Commit, type Entry, featureEntry, type Waiver } from "./entries";
import { historyOf } from "./history";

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
  /** The passes of features that it reopened afterwards. Their work is still in the branch. */
  earlierPasses: Entry[];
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
  const history = historyOf(project, from, head);
  const placed = (key: string, entry: Entry) => ({ place: history.places.get(key) ?? 0, entry });
  const entries = [
    ...receipts.map((receipt) => placed(identityOf(receipt), featureEntry(receipt, usualTier))),
    ...adhoc.map((commit) => placed(commit.id, adhocEntry(commit, usualTier))),
  ]
    .sort((a, b) => a.place - b.place || Date.parse(a.entry.at) - Date.parse(b.entry.at))
    .map(({ entry }) => entry);
  const present = new Set([...old, ...receipts.map(identityOf)]);
  const earlierPasses = history.receipts
    .filter((receipt) => !present.has(identityOf(receipt)))
    .map((receipt) => featureEntry(receipt, usualTier));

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
    waived: [...[...earlierPasses, ...entries].flatMap(({ waived }) => waived ?? []), ...byHand],
    notices: findings.filter(({ severity }) => severity === "notice").map(describeFinding),
    entries,
    earlierPasses,
    otherCommits: commits
      .filter((commit) => !adhoc.includes(commit) && !isOfFeature(commit))
      .map(({ id, subject }) => `${id.slice(0, 7)} ${subject}`),
  };
  return maskStrings(summary, ["from", "head"]);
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
