import fs from "node:fs";
import path from "node:path";
import { asFailure } from "../system/errors";
import { listFolder, readText, subfolders } from "../system/files";
import { pathFrom, realPath } from "../system/paths";
import { brief, oneLine } from "../system/text";
import type { Team } from "./files/members";
import { hiddenFrom, type Viewer } from "./files/visibility";

/** The files that one member may be shown. What cannot or may not be read is noted, and stops nothing. */
export class TeamFiles {
  readonly problems = new Set<string>();
  private readonly whyHidden: (file: string) => string | undefined;
  private readonly shown: Set<string>;

  constructor(
    private readonly team: Team,
    viewer: Viewer,
    loadedByHost: readonly string[],
  ) {
    this.whyHidden = hiddenFrom(team, viewer);
    this.shown = new Set(loadedByHost.map(realPath));
  }

  name(file: string): string {
    return brief(pathFrom(this.team.root, file), 120);
  }

  read(file: string): string | undefined {
    return this.attempt(file, () => readText(file, this.name(file))?.text);
  }

  /** A file is shown once, however many names lead to it. */
  readOnce(file: string): string | undefined {
    const text = this.read(file);
    if (text === undefined || this.shown.has(realPath(file))) return undefined;
    this.shown.add(realPath(file));
    return text;
  }

  /** The Markdown files in a folder, and in those below it to some depth. */
  list(folder: string, depth = 0): string[] {
    const walk = (): string[] => [
      ...markdownIn(folder),
      ...(depth > 0 ? subfolders(folder) : [])
        .filter((name) => !name.startsWith("."))
        .flatMap((name) => this.list(path.join(folder, name), depth - 1)),
    ];
    return this.attempt(folder, walk) ?? [];
  }

  private attempt<T>(file: string, read: () => T): T | undefined {
    if (!fs.existsSync(file)) return undefined;
    try {
      const reason = this.whyHidden(file);
      if (!reason) return read();
      this.problems.add(`Not loaded: ${this.name(file)} ${reason}.`);
    } catch (error) {
      this.problems.add(`Not loaded: ${oneLine(asFailure(error).message)}`);
    }
    return undefined;
  }
}

export function markdownIn(folder: string, start = /^[^.]/): string[] {
  return listFolder(folder)
    .filter((name) => start.test(name) && name.endsWith(".md"))
    .map((name) => path.basename(name, ".md"))
    .sort()
    .map((name) => path.join(folder, `${name}.md`));
}
