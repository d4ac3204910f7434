import { mergedTree } from "../../gate/change/merge";
import { readBlobs, treeEntries } from "../../gate/change/trees";
import { type Project, requireRepository } from "../../project/project";
import { unlessFailure } from "../../system/errors";
import { git, gitList, type Repository, tryGit } from "../../system/git";
import { ifValid, parseJson } from "../../system/json";
import { brief } from "../../system/text";
import { type Receipt, receiptSchema } from "../../tasks/receipt";
import { trailersIn } from "../adhoc/trailers";
import { whatReceiptLacks } from "./receipts";

export interface Explanation {
  by: "receipt" | "approval" | "trailer";
  /** The receipt's feature, or the trailer's commit. */
  source: string;
  text: string;
}

/** A commit that explains something. */
export interface ExplainingCommit {
  /** The tree of that commit, merged with the start of the range. */
  tree: string;
  trailer?: { explanation: Explanation; touched: string[] };
  receipts: { explanation: Explanation; receipt: Receipt }[];
}

/** The commits of a range that bring an explanation, oldest first. */
export function explainingCommitsIn(project: Project, from: string, head: string): ExplainingCommit[] {
  const repository = requireRepository(project);
  const { top } = repository;
  const folder = `${project.prefix}${project.receipts.name}/`;
  const range = [head, `^${from}`, "--"];
  const withReceipts = new Set(git(top, ["rev-list", "--no-merges", "--full-history", ...range, folder]).split("\n"));
  const known = new Set(withReceipts.has("") ? [] : receiptsAt(project, from).map(identityOf));
  const log = ["log", "-z", "--no-show-signature", "--topo-order", "--reverse", "--format=%H %P%n%B", ...range];

  return gitList(top, log).flatMap((entry) => {
    const [commit = "", parent] = entry.slice(0, entry.indexOf("\n")).trim().split(" ");
    const said = trailersIn(entry, "Foreman-Explain").join(" ");
    if (!said && !withReceipts.has(commit)) return [];
    const sides = parent ? [parent, commit] : ["--root", "--no-commit-id", commit];
    const touched = gitList(top, ["diff-tree", "-r", "-z", "--name-only", ...sides]);
    const files = withReceipts.has(commit) ? touched.filter((file) => file.startsWith(folder)) : [];
    const blobs = files.flatMap((file) => tryGit(top, ["rev-parse", "--verify", "--quiet", `${commit}:${file}`]) ?? []);
    const fresh = [...parseReceipts(repository, blobs).values()].filter(
      (receipt) => !known.has(identityOf(receipt)) && known.add(identityOf(receipt)),
    );
    const receipts = fresh.filter((receipt) => !whatReceiptLacks(receipt)).flatMap(accountOf);
    const explanation = { by: "trailer", source: commit, text: brief(said, 4000) } as const;
    if (!said && receipts.length === 0) return [];
    const tree = mergedTree(repository, from, commit) ?? commit;
    return { tree, trailer: said ? { explanation, touched } : undefined, receipts };
  });
}

/** The receipts in a commit. Unreadable ones are left out. */
export function receiptsAt(project: Project, commit: string): Receipt[] {
  const repository = requireRepository(project);
  const folder = `${commit}:${project.prefix}${project.receipts.name}`;
  if (tryGit(repository.top, ["cat-file", "-t", folder]) !== "tree") return [];
  const blobs = treeEntries(repository, folder).map(({ id }) => id);
  return [...parseReceipts(repository, blobs).values()];
}

/**
 * Identifies a receipt by its content, so that reformatting an old receipt does not make its explanation count as new.
 */
export function identityOf({ feature, verifiedAt, tree }: Receipt): string {
  return JSON.stringify([feature, verifiedAt, tree]);
}

/** The receipts in these blobs, by blob. Unreadable ones are left out. */
export function parseReceipts(repository: Repository, ids: readonly string[]): Map<string, Receipt> {
  const receipts = new Map<string, Receipt>();
  for (const [id, bytes] of readBlobs(repository, ids)) {
    const text = bytes.toString().replace(/^\ufeff/, "");
    const receipt = unlessFailure(() => ifValid(receiptSchema, parseJson(text, "a receipt")));
    if (receipt) receipts.set(id, receipt);
  }
  return receipts;
}

/** The explanation or approval that let a receipt's findings pass. Empty if none of them needed one. */
export function accountOf(receipt: Receipt): ExplainingCommit["receipts"] {
  const { feature: source, explanation, approval, findings } = receipt;
  if (!findings.some(({ severity }) => severity === "block")) {
    // The one change of terms that is only a notice: new reviewers, where none of the old ones was installed.
    const text = findings.find(({ kind }) => kind === "terms-changed")?.details?.[0];
    return text ? [{ receipt, explanation: { by: "receipt", source, text } }] : [];
  }
  if (explanation) return [{ receipt, explanation: { by: "receipt", source, text: explanation } }];
  if (!approval) return [];
  return [{ receipt, explanation: { by: "approval", source, text: `Approved by ${approval.by} at ${approval.at}` } }];
}
