import { type Subject, type Symptom, unreadable } from "../../project/findings";
import { listFolder } from "../../system/files";
import { Receipts } from "../../tasks/receipts";

/** A receipt is evidence, so none is removed unasked. */
export async function receipts({ project, features }: Subject): Promise<Symptom[]> {
  const folder = new Receipts(project);
  const passing = features?.filter(({ status }) => status === "passing");
  const owned = passing && new Set(passing.flatMap(({ id }) => folder.namesFor(id)));
  const symptoms: Symptom[] = [];
  for (const name of listFolder(project.receipts.file).filter((entry) => entry.endsWith(".json"))) {
    const path = `${project.receipts.name}/${name}`;
    if (owned && !owned.has(name)) {
      const message = `${path} belongs to no passing feature.`;
      const remedy = "Remove it. If the feature's id was changed by mistake, change it back.";
      symptoms.push({ kind: "orphan-receipt", severity: "warning", path, message, remedy });
    } else await folder.read(name).catch((error) => symptoms.push({ ...unreadable(error, path), kind: "bad-receipt" }));
  }
  return symptoms;
}
