import { Failure } from "../../system/errors";
import type { Feature } from "../../tasks/feature";
import type { Receipt } from "../../tasks/receipt";
import { Receipts } from "../../tasks/receipts";
import { type Change, linesNotIn } from "../change/change";
import { readBlobs } from "../change/trees";
import type { Backlog } from "../steps/backlog";
import { isTestFile, isTestSupport } from "../test-files";

/**
 * The verified features whose tests a change edits or removes. Where features share a test file, a line belongs to
 * the feature that added it, which the versions named in their receipts show.
 */
export async function featuresWithEditedTests(backlog: Backlog, own: string, change: Change): Promise<Feature[]> {
  const edits = change.files.flatMap(({ before, after }) => {
    if (!before || !(isTestFile(before.path) || isTestSupport(before.path))) return [];
    const removed = linesNotIn(change.text(before), change.text(after)).map(({ text }) => text.trim());
    const lines = new Set(removed.filter((line) => /\w/.test(line)));
    return lines.size > 0 ? { path: before.path, lines } : [];
  });
  if (edits.length === 0) return [];

  const receipts = await receiptsInOrder(backlog, own);
  const owners = new Set<string>();
  for (const { path, lines } of edits) {
    const versions = receipts.flatMap(({ feature, files }) => (files[path] ? { feature, id: files[path] } : []));
    const blobs = readBlobs(
      change.repository,
      versions.map(({ id }) => id),
    );
    let previous: string | undefined;
    for (const { feature, id } of versions) {
      // After a squash, git may no longer have that version.
      const text = blobs.get(id)?.toString();
      if (text === undefined || linesNotIn(text, previous).some((line) => lines.has(line.text.trim())))
        owners.add(feature);
      previous = text ?? previous;
    }
  }
  return backlog.list.features.filter(({ id }) => owners.has(id));
}

/** The receipts of the other verified features, oldest first. `verify` reports one that cannot be read. */
async function receiptsInOrder({ project, list }: Backlog, own: string): Promise<Receipt[]> {
  const receipts = new Receipts(project);
  const verified = list.features.filter((feature) => feature.id !== own && receipts.isVerified(feature));
  const read = (name: string): Promise<Receipt | undefined> =>
    receipts.read(name).catch((error) => (error instanceof Failure ? undefined : Promise.reject(error)));
  const all = await Promise.all(verified.flatMap(({ id }) => receipts.namesFor(id)).map(read));
  return all.flatMap((receipt) => receipt ?? []).sort((a, b) => Date.parse(a.verifiedAt) - Date.parse(b.verifiedAt));
}
