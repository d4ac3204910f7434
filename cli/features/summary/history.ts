import { type Project, requireRepository } from "../../project/project";
import { gitList } from "../../system/git";
import type { Receipt } from "../../tasks/receipt";
import { identityOf, parseReceipts } from "../verify/explanations";

/**
 * The order of what happened in a range. Dates cannot give it: git keeps only whole seconds, and a rebase changes the
 * dates of commits but not those of receipts.
 */
export interface History {
  /** The place of each commit by its id, and of each receipt by its identity. The oldest has 0. */
  places: Map<string, number>;
  /** Each receipt that a commit wrote, also if a later one removed it. */
  receipts: Receipt[];
}

export function historyOf(project: Project, from: string, head: string): History {
  const repository = requireRepository(project);
  const folder = `${project.prefix}${project.receipts.name}/`;
  const everyCommit = ["--full-history", "--sparse", "--no-follow", "--topo-order", "--reverse", head, `^${from}`];
  const format = ["--no-show-signature", "--format=%x00%H", "--raw", "--no-abbrev", "--no-renames"];
  const commits = gitList(repository.top, ["log", ...format, ...everyCommit, "--", folder]).map((text) => ({
    id: text.split("\n")[0] ?? "",
    // A changed file's line is ":<old mode> <new mode> <old blob> <new blob> <A, M or D>".
    blobs: text.match(/(?<=^:\d+ \d+ \w+ )\w+(?= [AM])/gm) ?? [],
  }));
  const byBlob = parseReceipts(
    repository,
    commits.flatMap(({ blobs }) => blobs),
  );
  const history: History = { places: new Map(), receipts: [] };
  for (const [place, { id, blobs }] of commits.entries()) {
    history.places.set(id, place);
    for (const receipt of blobs.flatMap((blob) => byBlob.get(blob) ?? [])) {
      if (history.places.has(identityOf(receipt))) continue;
      history.places.set(identityOf(receipt), place);
      history.receipts.push(receipt);
    }
  }
  return history;
}
