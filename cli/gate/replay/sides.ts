import path from "node:path";
import { type Change, type ChangedFile, linesNotIn } from "../change/change";
import { readBlobs, type TreeEntry, writeBlob } from "../change/trees";
import { isCode } from "../code-files";
import { isTestFile, isTestSupport } from "../test-files";
import { withBaseTestSettings } from "./manifests";

const RUNNER_SETUP =
  /(^|\/)((vitest|jest|playwright|cypress|ava|karma)\.(config|conf|workspace|projects)[\w.]*|\.mocharc[\w.]*|\.?pytest\.(ini|toml)|(site|user)customize\.py|\.npmrc|node\.config\.json|junit-platform\.properties)$/;
/** Support files that the runner loads by itself, without an import. */
const SELF_LOADING = /(^|\/)(conftest\.py|__init__\.py|__mocks__\/.*|[^/]*setup[^/]*)$/i;
const MANIFEST =
  /(^|\/)(package\.json|pyproject\.toml|setup\.cfg|tox\.ini|Cargo\.(toml|lock)|go\.(mod|sum)|pom\.xml|build\.gradle(\.kts)?|Makefile)$/;

/** No language can parse this. */
export const BROKEN_FILE = ")(] broken on purpose, to see whether it is loaded\n";

/** Splits a change into its code and its tests, and puts the two together in the ways that a trial needs. */
export class Sides {
  private readonly alsoSetup: Set<string>;

  constructor(
    private readonly change: Change,
    prefix: string,
    commands: readonly string[],
  ) {
    const named = filesNamedBy(commands.join(" "), change, prefix);
    this.alsoSetup = new Set([
      ...named,
      ...change.files.filter((file) => this.editsTestSetup(file, commands)).map(({ path }) => path),
    ]);
  }

  isTestSide(file: string): boolean {
    return isTestFile(file) || isTestSupport(file) || RUNNER_SETUP.test(file) || this.alsoSetup.has(file);
  }

  /** The changed tests and test set-up: files that could make the base's tests give another result. */
  changedTests(): string[] {
    const takesEffectAlone = (file: string): boolean =>
      !isTestFile(file) &&
      (RUNNER_SETUP.test(file) || this.alsoSetup.has(file) || (isTestSupport(file) && SELF_LOADING.test(file)));
    const files = this.change.files.flatMap(({ before, path }) =>
      before
        ? this.isTestSide(before.path) && !/\.(md|rst)$/.test(before.path)
          ? before.path
          : []
        : takesEffectAlone(path)
          ? path
          : [],
    );
    return [...files, ...this.mergedManifests().map(({ path }) => path)];
  }

  /** The new code under the base's tests, fixtures, helpers and runner settings. */
  newCodeOldTests(): TreeEntry[] {
    return this.combine("tree", "base", (file) => this.isTestSide(file), this.mergedManifests());
  }

  /** The same, with these new test files as well. */
  newCodeOldTestsAnd(added: readonly string[]): TreeEntry[] {
    return [...this.newCodeOldTests(), ...this.change.entries("tree").filter(({ path }) => added.includes(path))];
  }

  /** The base's code under the new tests, with the new manifests that they may need in order to run at all. */
  oldCodeNewTests(): TreeEntry[] {
    return this.combine("base", "tree", (file) => this.isTestSide(file) || MANIFEST.test(file), []);
  }

  /** The judged tree with its changed code broken: a suite that still passes is not loading this copy's code. */
  broken(): TreeEntry[] | undefined {
    const code = this.change.files.flatMap(({ after }) =>
      after && isCode(after.path) && !this.isTestSide(after.path) && !/(^|\/)ai\/init\.sh$/.test(after.path)
        ? after
        : [],
    );
    if (code.length === 0) return undefined;
    const id = writeBlob(this.change.repository, BROKEN_FILE);
    return this.combine(
      "tree",
      "tree",
      () => false,
      code.map((entry) => ({ ...entry, id })),
    );
  }

  private combine(
    code: "base" | "tree",
    tests: "base" | "tree",
    isTests: (file: string) => boolean,
    over: readonly TreeEntry[],
  ): TreeEntry[] {
    const changed = new Set(
      this.change.files.flatMap(({ before, path }) => [before?.path ?? path, path]).filter(isTests),
    );
    const entries = [
      ...this.change.entries(code).filter(({ path }) => !changed.has(path)),
      ...this.change.entries(tests).filter(({ path }) => changed.has(path)),
      ...over,
    ];
    return [...new Map(entries.map((entry) => [entry.path, entry])).values()];
  }

  private mergedManifests(): TreeEntry[] {
    return this.change.files.flatMap(({ before, after }) => {
      if (!after || this.isTestSide(after.path) || !MANIFEST.test(after.path)) return [];
      const merged = withBaseTestSettings(
        path.posix.basename(after.path),
        this.change.text(before),
        this.change.text(after) ?? "",
      );
      return merged === undefined ? [] : { ...after, id: writeBlob(this.change.repository, merged) };
    });
  }

  /** Files that serve the product too count as set-up only where the edit concerns the tests. */
  private editsTestSetup(file: ChangedFile, commands: readonly string[]): boolean {
    const isVite = /(^|\/)vite\.config\.\w+$/.test(file.path);
    if (
      !isVite &&
      !(/(^|\/)(GNUm|M|m)akefile$/.test(file.path) && commands.some((command) => /\bmake\b/.test(command)))
    )
      return false;
    const removed = linesNotIn(this.change.text(file.before), this.change.text(file.after));
    if (!isVite) return removed.length > 0;
    return [...removed, ...this.change.addedLines(file)].some(({ text }) =>
      /\b(test\w*|include|exclude|setupFiles|globalSetup|retry)\s*:/.test(text),
    );
  }
}

/** Scripts and preloads that the test command names, itself or through the package's scripts. */
function filesNamedBy(commands: string, change: Change, prefix: string): string[] {
  const manifest = change.entries("tree").find((entry) => entry.path === `${prefix}package.json`);
  const text = manifest ? (readBlobs(change.repository, [manifest.id]).get(manifest.id)?.toString() ?? "") : "";
  const scripts = text.match(/"[\w:-]*(test|e2e)[\w:-]*"\s*:\s*"[^\n]*/g) ?? [];
  const words = [commands, ...scripts].join(" ").match(/[\w./@-]+/g) ?? [];
  return words
    .filter((word) => /test|setup|spec|check|register|preload/i.test(word) && isCode(word))
    .map((word) => path.posix.join(prefix, word));
}
