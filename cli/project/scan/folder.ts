import fs from "node:fs";
import path from "node:path";
import { legacyHookDecode as decode } from "@exodus/bytes/encoding-lite.js";
import { errorCode, Failure, unlessSystemError } from "../../system/errors";
import { valueAt } from "../../system/objects";
import { pathFrom } from "../../system/paths";
import { parseToml } from "../../system/toml";

const MAX_ENTRIES = 50_000;
const MAX_READ_BYTES = 2 * 1024 * 1024;

/** Installed, generated or sample code: its tests and manifests are not the project's. */
export const NOT_OURS =
  /^(\..*|node_modules|bower_components|vendor|third[_-]party|site-packages|venv|__pycache__|target|dist|build|coverage|testdata|(__)?fixtures(__)?|examples?|samples?|templates?)$/;

/** Packages that are not part of the product, and whose tools its developers often do not install. */
export const AUXILIARY = /(^|\/)(docs?|website|bench(es|marks?)?|scripts|tools|demos?|playground|fuzz|tmp)(\/|$)/;

/** Other people's code, and the sample tests that app generators leave. */
export const THIRD_PARTY =
  /(^|\/)(Pods|deps|_build|_deps|extern(al)?|3rdparty|RunnerTests)\/|(^|\/)Example(Unit|Instrumented)Test\./;

interface Contents {
  files: string[];
  packages: Folder[];
}

/** What all the folders of one detection share. */
interface ScanContext {
  root: string;
  /** The repository's top, or the root where there is no repository. */
  top: string;
  manifests: ReadonlySet<string>;
  /** The configuration files that were found, from the root. */
  consulted: Set<string>;
}

/** One package's files. Names are relative to it, with forward slashes. */
export class Folder {
  private contents: Contents | undefined;

  constructor(
    readonly path: string,
    private readonly context: ScanContext,
  ) {}

  /** From the project's root: empty for the root itself. */
  get name(): string {
    return pathFrom(this.context.root, this.path);
  }

  /** Its own files, without those of the packages inside it. */
  get files(): string[] {
    this.contents ??= this.walk();
    return this.contents.files;
  }

  /** The nearest folders below that have a manifest, and no repository or feature list of their own. */
  get packages(): Folder[] {
    this.contents ??= this.walk();
    return this.contents.packages;
  }

  /** Its own files, and those of the packages inside it. */
  get allFiles(): string[] {
    const inside = this.packages.flatMap((inner) => {
      const name = pathFrom(this.path, inner.path);
      return inner.allFiles.map((file) => `${name}/${file}`);
    });
    return [...this.files, ...inside];
  }

  /** A folder inside it, or itself for an empty name. */
  below(name: string): Folder {
    return name ? new Folder(path.resolve(this.path, name), this.context) : this;
  }

  has(file: string): boolean {
    return stat(path.join(this.path, file))?.isFile() ?? false;
  }

  /** The first of these configuration files that exists. */
  find(...files: string[]): string | undefined {
    const found = files.find((file) => this.has(file));
    if (found) this.context.consulted.add(path.posix.join(this.name, found));
    return found;
  }

  /** A configuration file's text; empty where there is none. */
  config(file: string): string {
    return this.find(file) ? this.text(file) : "";
  }

  /** The value at a dotted key of a TOML file. A file that is not valid has none, and its own tool will say why. */
  toml(file: string, key: string): unknown {
    return valueAt(parseToml(this.config(file)).table, key);
  }

  /** The text is never written back, so a byte that cannot be decoded does no harm. */
  text(file: string): string {
    if ((stat(path.join(this.path, file))?.size ?? Infinity) > MAX_READ_BYTES) return "";
    return decode(this.read(file, (full) => fs.readFileSync(full))).replace(/\r\n?/g, "\n");
  }

  /** Reads a file, and names it in the error if the system refuses. */
  read<T>(file: string, reader: (full: string, name: string) => T): T {
    const name = path.posix.join(this.name, file);
    try {
      return reader(path.join(this.path, file), name);
    } catch (error) {
      if (!errorCode(error)) throw error;
      throw new Failure("invalid", `${name} cannot be read (${errorCode(error)}).`, "Check its permissions.");
    }
  }

  isExecutable(file: string): boolean {
    return ((stat(path.join(this.path, file))?.mode ?? 0) & 0o100) !== 0;
  }

  /** This folder, then each one above it as far as the top of its repository. */
  upwards(): Folder[] {
    const parent = path.dirname(this.path);
    if (this.path === this.context.top || parent === this.path) return [this];
    return [this, ...new Folder(parent, this.context).upwards()];
  }

  /** Breadth first, so that in a huge tree only the deepest files are missed. Links are not followed. */
  private walk(): Contents {
    const contents: Contents = { files: [], packages: [] };
    const queue = [""];
    let seen = 0;
    for (const inner of queue) {
      if (seen > MAX_ENTRIES) break;
      const full = path.join(this.path, inner);
      const entries = list(full);
      seen += entries.length;
      if (inner && isSeparateProject(full, entries)) continue;
      if (inner && !isTestFolder(inner) && entries.some((entry) => this.context.manifests.has(entry.name))) {
        // A package inside a test folder is a fixture, and may be broken on purpose.
        if (!inner.split("/").some(isTestFolder)) contents.packages.push(new Folder(full, this.context));
        continue;
      }
      for (const entry of entries) {
        const name = inner ? `${inner}/${entry.name}` : entry.name;
        if (entry.isFile()) contents.files.push(name);
        else if (entry.isDirectory() && !NOT_OURS.test(entry.name)) queue.push(name);
      }
    }
    return contents;
  }
}

/** A test folder often has a requirements.txt or package.json, and is still part of the package around it. */
function isTestFolder(name: string): boolean {
  return /(^|\/)(tests?|__tests__)$/.test(name);
}

function isSeparateProject(folder: string, entries: fs.Dirent[]): boolean {
  return entries.some(
    ({ name }) =>
      [".git", "pyvenv.cfg", "conda-meta"].includes(name) ||
      (name === "ai" && fs.existsSync(path.join(folder, "ai/feature_list.json"))),
  );
}

/** A folder that cannot be listed, such as a container's volume, holds nothing that a check could run. */
function list(folder: string): fs.Dirent[] {
  const entries = unlessSystemError(() => fs.readdirSync(folder, { withFileTypes: true })) ?? [];
  return entries.sort((a, b) => (a.name < b.name ? -1 : 1));
}

function stat(file: string): fs.Stats | undefined {
  return unlessSystemError(() => fs.statSync(file, { throwIfNoEntry: false }));
}
