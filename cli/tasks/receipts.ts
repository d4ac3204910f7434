import fs from "node:fs";
import path from "node:path";
import type { Project } from "../project/project";
import type { Tier } from "../project/tiers";
import { digest } from "../system/digest";
import { listFolder } from "../system/files";
import { readJson } from "../system/json";
import { groupBy } from "../system/objects";
import { slug } from "../system/text";
import { type Feature, tierOf } from "./feature";
import type { Receipt } from "./receipt";

const NAME = /^(.+\.[0-9a-f]{8})\.[0-9a-f]{16}\.json$/;

/** `<readable id>.<digest of the id>.<digest of criteria and tier>.json`, so one listing says what is verified. */
export function receiptName(feature: Pick<Feature, "id" | "acceptance">, tier: Tier): string {
  return `${stem(feature.id)}.${digest([feature.acceptance, tier])}.json`;
}

export function isReceiptOf(name: string, id: string): boolean {
  return NAME.exec(name)?.[1] === stem(id);
}

function stem(id: string): string {
  return `${slug(id)}.${digest(id).slice(0, 8)}`;
}

/** The receipts folder, as listed at one moment. */
export class Receipts {
  private readonly byStem: Map<string | undefined, string[]>;

  constructor(private readonly project: Project) {
    this.byStem = groupBy(listFolder(project.receipts.file), (name) => NAME.exec(name)?.[1]);
  }

  /** Every receipt of a feature, whichever criteria it was given for. */
  namesFor(id: string): string[] {
    return this.byStem.get(stem(id)) ?? [];
  }

  /** Passing, with a receipt for its current criteria and tier. */
  isVerified(feature: Feature, defaultTier: Tier): boolean {
    if (feature.status !== "passing") return false;
    return this.namesFor(feature.id).includes(receiptName(feature, tierOf(feature, defaultTier)));
  }

  async read(name: string): Promise<Receipt | undefined> {
    const { receiptSchema } = await import("./receipt");
    return readJson(this.file(name), receiptSchema, `${this.project.receipts.name}/${name}`);
  }

  /** Deletes the receipts of features that no longer pass, also if the status was changed by hand. */
  deleteUnlessPassing(features: readonly Feature[]): void {
    const passing = new Set(features.filter(({ status }) => status === "passing").map(({ id }) => id));
    for (const { id } of features) {
      if (!passing.has(id)) for (const name of this.namesFor(id)) fs.rmSync(this.file(name), { force: true });
    }
  }

  file(name: string): string {
    return path.join(this.project.receipts.file, name);
  }
}
