import fs from "node:fs";
import path from "node:path";
import { legacyHookDecode as decode } from "@exodus/bytes/encoding-lite.js";
import type { Project } from "../../project/project";
import { unlessSystemError } from "../../system/errors";
import { findRepository } from "../../system/git";
import type { Row } from "../../system/markdown/checklist";
import { pathFrom } from "../../system/paths";
import type { Feature } from "../feature";
import { hasCriterion, hashOf, linkOf } from "./link";
import { featuresOfUnits } from "./pairs";
import { readPlan } from "./plan";
import { rowsOf, type Unit } from "./unit";

/** What is between the first pair of brackets in a line. A colour code has only an opening one. */
const FIRST_BOX = /(?<=\[)[^[\]]*(?=\])/;

export function withoutMark(line: string): string {
  return line.replace(FIRST_BOX, "");
}

/** A box that was ticked: its place among its feature's rows, a hash of its text, and what it held before. */
export interface Tick {
  at: number;
  row: string;
  before: string;
}

/** The real path of a plan, and its path from the repository's top, if it is a file of this repository. */
export function locatePlan({ root, repository }: Project, plan: string): { file: string; path: string } | undefined {
  const file = unlessSystemError(() => fs.realpathSync.native(path.resolve(root, plan)));
  if (!file || !repository || !fs.statSync(file).isFile()) return undefined;
  const top = fs.realpathSync.native(repository.top);
  return findRepository(path.dirname(file))?.top === top ? { file, path: pathFrom(top, file) } : undefined;
}

/** The boxes of one version of a plan. An edit changes what is between their brackets, and no other byte. */
export class PlanBoxes {
  private readonly text: string;
  private readonly units: Map<string, Unit>;

  constructor(
    plan: string,
    private readonly bytes: Buffer,
    private readonly features: readonly Feature[],
    ticking?: string,
  ) {
    const { file, units } = readPlan(plan, decode(bytes).replace(/^\ufeff+/, ""));
    const pairs = featuresOfUnits(plan, units, features, ticking);
    this.text = file.text;
    this.units = new Map([...pairs].map(([unit, { id }]) => [id, unit]));
  }

  rowsOf(id: string): Row[] {
    const unit = this.units.get(id);
    return unit ? rowsOf(unit) : [];
  }

  /** A row that was added or changed since the import was not judged, so it stays open. */
  tick(id: string): { bytes: Buffer; ticks: Tick[]; leftOpen: Row[] } {
    const link = linkOf(this.features.find((feature) => feature.id === id) ?? { notes: "" });
    const criteria = this.units.get(id)?.criteria.filter(({ text }) => link && hasCriterion(link, text)) ?? [];
    const due = criteria.flatMap(({ rows }) => rows).filter(({ isTicked }) => !isTicked);
    const rows = this.rowsOf(id);
    const { bytes, before } = this.withMarks(new Map(due.map((row) => [row, "x"])));
    return {
      bytes,
      ticks: due.map((row) => ({ at: rows.indexOf(row), row: hashOf(row.text), before: before.get(row) ?? " " })),
      leftOpen: rows.filter((row) => !row.isTicked && !due.includes(row)),
    };
  }

  /** Takes ticks back. Whatever else has changed in the plan since is kept. */
  untick(id: string, ticks: readonly Tick[]): Buffer {
    const rows = this.rowsOf(id);
    const marks = ticks.flatMap(({ at, row: hash, before }): [Row, string][] => {
      const row = [rows[at], ...rows].find((each) => each?.isTicked && hashOf(each.text) === hash);
      return row ? [[row, before]] : [];
    });
    return this.withMarks(new Map(marks)).bytes;
  }

  /** The bytes are read as code units, which loses nothing even if they are not valid text. */
  private withMarks(marks: ReadonlyMap<Row, string>): { bytes: Buffer; before: Map<Row, string> } {
    const bom = this.bytes.toString("hex", 0, 2);
    const encoding = bom === "fffe" || bom === "feff" ? "utf16le" : "latin1";
    const inOrder = (bytes: Buffer): Buffer => (bom === "feff" ? Buffer.from(bytes).swap16() : bytes);
    const length = this.bytes.length - (encoding === "latin1" ? 0 : this.bytes.length % 2);
    const lines = inOrder(this.bytes.subarray(0, length))
      .toString(encoding)
      .split(/(?<=\n|\r(?!\n))/);
    const before = new Map<Row, string>();
    for (const [row, mark] of marks) {
      const at = this.text.slice(0, row.line.start).split("\n").length - 1;
      lines[at] = (lines[at] ?? "").replace(FIRST_BOX, (old) => {
        before.set(row, old);
        return mark;
      });
    }
    return {
      bytes: Buffer.concat([inOrder(Buffer.from(lines.join(""), encoding)), this.bytes.subarray(length)]),
      before,
    };
  }
}
