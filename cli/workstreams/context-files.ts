import fs from "node:fs";
import path from "node:path";
import { asFailure, unlessMissing } from "../system/errors";
import { readText } from "../system/files";
import { pathFrom, realPath, staysWithin } from "../system/paths";
import { oneLine } from "../system/text";
import { type Workstream, workstreamAround, workstreamsIn } from "./files/find";

const MAX_DEPTH = 3;

/** The files that one workstream may show. What cannot or may not be read is noted, and stops nothing. */
export class StreamFiles {
  readonly problems: string[] = [];
  private all: Workstream[] | undefined;

  constructor(
    private readonly root: string,
    private readonly stream: Workstream,
  ) {}

  own(name: string): string {
    return path.join(this.stream.folder, name);
  }

  /** From the workspace's top. */
  name(file: string): string {
    return oneLine(pathFrom(this.root, file));
  }

  /** From the workstream's folder, or the project's. */
  shortName(file: string): string {
    return oneLine(pathFrom(this.stream.folder, file).replace(/^(\.\.\/)+/, ""));
  }

  read(file: string, { required = false } = {}): string | undefined {
    return this.attempt(file, () => {
      const text = readText(file, this.shortName(file))?.text;
      if (text === undefined && required) this.problems.push(`${this.shortName(file)} is missing.`);
      return text;
    });
  }

  /** The files in one of its folders, by name. */
  list(name: string, { nested = false } = {}): string[] {
    const walk = (folder: string, depth: number): string[] =>
      (unlessMissing(() => fs.readdirSync(folder, { withFileTypes: true })) ?? [])
        .filter((entry) => !/^(\.|node_modules$)/.test(entry.name))
        .flatMap((entry) => {
          const file = path.join(folder, entry.name);
          return entry.isDirectory() && depth > 0 ? walk(file, depth - 1) : file;
        });
    return this.attempt(this.own(name), () => walk(this.own(name), nested ? MAX_DEPTH : 0).sort()) ?? [];
  }

  modified(file: string): number {
    return fs.existsSync(file) ? fs.statSync(file).mtimeMs : 0;
  }

  private attempt<T>(file: string, read: () => T): T | undefined {
    try {
      const stray = this.strayLink(file);
      if (!stray) return read();
      this.problems.push(`Not loaded: ${this.shortName(file)} is a link ${stray}.`);
    } catch (error) {
      this.problems.push(`Not loaded: ${oneLine(asFailure(error).message)}`);
    }
    return undefined;
  }

  private strayLink(file: string): string | undefined {
    const real = realPath(file);
    if (real === file) return undefined;
    if (!staysWithin(this.root, real)) return "out of the workspace";
    this.all ??= workstreamsIn(this.root);
    const owner = workstreamAround(this.all, real);
    if (owner) return owner.folder === this.stream.folder ? undefined : "into another workstream";
    const holdsAny = this.all.some(({ folder }) => folder.startsWith(real + path.sep));
    return holdsAny ? "to a folder of workstreams" : undefined;
  }
}
