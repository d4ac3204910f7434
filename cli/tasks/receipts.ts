import fs from "node:fs";
import path from "node:path";
import { type OwnTier, ownTierOf, readProjectLayer } from "../project/config";
import type { Project } from "../project/project";
import { DEFAULT_TIER, TIERS, type Tier } from "../project/tiers";
import { digest } from "../system/digest";
import { listFolder } from "../system/files";
import { readJson } from "../system/json";
import { groupBy } from "../system/objects";
import { slug } from "../system/text";
import { type Feature, tierOf } from "./feature";
import type { Receipt } from "./receipt";

const NAME = /^(.+\.[0-9a-f]{8})\.[0-9a-f]{16}\.json$/;

/**
 * `<readable id>.<digest of the id>.<digest of criteria and tier>.json`, so one listing says what is verified. The name
 * also tells a tier that came from the root, which a checkout may not have.
 */
export function receiptName(feature: Pick<Feature, "id" | "acceptance">, tier: Tier, isInherited = false): string {
  return stemOfFeature(feature.id) + endingFor(feature, tier, isInherited);
}

function endingFor({ acceptance }: Pick<Feature, "acceptance">, tier: Tier, isInherited: boolean): string {
  return `.${digest([acceptance, tier, ...(isInherited ? ["inherited"] : [])])}.json`;
}

export interface NamedReceipt {
  name: string;
  tier: Tier;
}

export function isReceiptOf(name: string, id: string): boolean {
  return stemOfReceipt(name) === stemOfFeature(id);
}

function stemOfReceipt(name: string): string | undefined {
  return NAME.exec(name)?.[1];
}

/** How the name of each of a feature's receipts starts. */
function stemOfFeature(id: string): string {
  return `${slug(id)}.${digest(id).slice(0, 8)}`;
}

/** The receipts folder, as listed at one moment. */
export class Receipts {
  private readonly byStem: Map<string | undefined, string[]>;

  /**
   * @param settings Is read from the project's file when it is first needed, unless it is given.
   * @param names The files in the folder. Give them to look at a commit, and not at the working tree.
   */
  constructor(
    private readonly project: Project,
    private settings?: { ownTier: OwnTier },
    names = listFolder(project.receipts.file),
  ) {
    this.byStem = groupBy(names, stemOfReceipt);
  }

  /** Every receipt of a feature, whichever criteria it was given for. */
  namesFor(id: string): string[] {
    return this.byStem.get(stemOfFeature(id)) ?? [];
  }

  private get ownTier(): OwnTier {
    this.settings ??= { ownTier: ownTierOf(readProjectLayer(this.project)) };
    return this.settings.ownTier;
  }

  /**
   * A passing feature's receipt for its current criteria and tier. This never depends on the root's settings: a receipt
   * for an inherited tier counts until the feature or the project names another tier.
   */
  find(feature: Feature): NamedReceipt | undefined {
    const names = feature.status === "passing" ? this.namesFor(feature.id) : [];
    if (names.length === 0) return undefined;
    const receiptFor = (tier: Tier, isInherited: boolean): NamedReceipt | undefined => {
      const ending = endingFor(feature, tier, isInherited);
      const name = names.find((each) => each.endsWith(ending));
      return name === undefined ? undefined : { name, tier };
    };
    return (
      receiptFor(tierOf(feature, this.ownTier ?? DEFAULT_TIER), false) ??
      TIERS.filter((tier) => tierOf(feature, this.ownTier ?? tier) === tier)
        .map((tier) => receiptFor(tier, true))
        .findLast(Boolean)
    );
  }

  isVerified(feature: Feature): boolean {
    return this.find(feature) !== undefined;
  }

  /** The name for a new receipt of a feature that has passed at `tier`. */
  nameForPass(feature: Feature, tier: Tier): string {
    return receiptName(feature, tier, tier !== tierOf(feature, this.ownTier ?? DEFAULT_TIER));
  }

  async readFor(feature: Feature): Promise<Receipt | undefined> {
    const found = this.find(feature);
    return found && this.read(found.name);
  }

  async read(name: string): Promise<Receipt | undefined> {
    const { receiptSchema } = await import("./receipt");
    return readJson(this.file(name), receiptSchema, `${this.project.receipts.name}/${name}`);
  }

  /** Deletes the receipts of features that no longer pass, also if the status was changed by hand. */
  deleteUnlessPassing(features: readonly Feature[]): void {
    const passing = new Set(features.filter(({ status }) => status === "passing").map(({ id }) => id));
    // Usually every receipt is of a passing feature. Then the other ids, which may be many, need no digest.
    if ([...passing].filter((id) => this.namesFor(id).length > 0).length === this.byStem.size) return;
    for (const { id } of features) {
      if (!passing.has(id)) for (const name of this.namesFor(id)) fs.rmSync(this.file(name), { force: true });
    }
  }

  file(name: string): string {
    return path.join(this.project.receipts.file, name);
  }
}
