import { SETUP_FILES } from "../../project/state";
import type { Change, ChangedFile } from "../change/change";
import { hasSameCode } from "../guard/rules/no-code";
import { isInTest } from "../guard/rules/product-code";
import { type CodeFile, codeFiles, type ParsedFile } from "../guard/source/files";
import { isTestFile, isTestSupport } from "../test-files";
import { docMaterial } from "./doc-material";

/**
 * What an edit of a file concerns. Whatever is not known to be something else is the product. A change of comments or
 * layout is `docs` even where it changes behaviour, as a line break after `return` does in JavaScript.
 */
const ROLES = ["docs", "build", "test", "product"] as const;
export type Role = (typeof ROLES)[number];

const DOCUMENT =
  /\.(md|markdown|rst|adoc)$|(^|\/)(README|LICEN[CS]E|COPYING|NOTICE|AUTHORS|CONTRIBUTORS|CHANGE(S|LOG)|HISTORY|NEWS)(-\w+)?(\.txt)?$/i;
/** The top of the repository, or of a package in it. Deeper down, `docs/` or `tools/` is as often a module of the product. */
const TOP = "^((packages|crates|apps|libs)/[^/]+/)?";
const DOCS_FOLDER = new RegExp(`${TOP}(docs?|documentation|examples?|man)/`);
const BUILD_FILES = [
  /(^|\/)(package(-lock)?\.json|npm-shrinkwrap\.json|pnpm-[\w-]+\.yaml|[^/]+\.lockb?|[jt]sconfig[\w.-]*\.json)$/,
  /(^|\/)(pyproject\.toml|setup\.cfg|(tox|pytest|mypy)\.ini|MANIFEST\.in|Pipfile|(requirements|constraints)([\w.-]*|\/[\w.-]+)\.(txt|in))$/,
  /(^|\/)(Cargo\.toml|go\.(mod|sum|work)|pom\.xml|[^/]+\.(gradle(\.kts)?|csproj|gemspec|cmake|mk)|Gemfile|composer\.json|CMakeLists\.txt)$/,
  /(^|\/)((GNUm|M|m)akefile|[Jj]ustfile|Jenkinsfile|Dockerfile[\w.-]*|CODEOWNERS|\.[\w.-]*(ignore|rc|config|attributes))$/,
  new RegExp(`${TOP}(\\.|(scripts|tools|ci|gradle|bench(es|marks?)?)/)`),
  new RegExp(
    `${TOP}([\\w.-]+\\.(config|conf)\\.\\w+|[\\w.-]+\\.(toml|ya?ml)|(setup|noxfile)\\.py|build\\.rs|(gradle|mvn)w[\\w.]*)$`,
  ),
  new RegExp(`${TOP}((biome|deno|turbo|nx|lerna|renovate|jsr)\\.jsonc?|gradle\\.properties)$`),
];
/** Comments that fill a line, in languages that the guard does not parse. */
const COMMENT_LINES: [files: RegExp, comment: RegExp][] = [
  [/\.(c|cc|cpp|h|hpp|cs|swift|kt|scala|php)$/, /^\s*\/\/(?!.*\\\s*$)/],
  [/\.(rb|sh|bash|pl|exs?|ya?ml|toml)$/, /^\s*#(?![!{])/],
];

/** Searching the tree is slow, so it is done once for a change. */
const materials = new WeakMap<Change, Set<string>>();

/** The changed files that have a role. Foreman's own settings have none. */
export function filesIn(role: Role, change: Change, prefix: string): ChangedFile[] {
  const material = materials.get(change) ?? docMaterial(change, prefix, (path) => roleByPath(path, prefix));
  materials.set(change, material);
  const roleAt = (path: string): Role => (material.has(path) ? "docs" : roleByPath(path, prefix));
  return codeFiles(change)
    .filter(({ changed }) => !SETUP_FILES.some((name) => changed.path === `${prefix}ai/${name}`))
    .flatMap((file) => (roleOf(file, change, roleAt) === role ? file.changed : []));
}

function roleOf(file: CodeFile, change: Change, roleAt: (path: string) => Role): Role {
  if (hasSameCode(file) || hasSameLines(file.changed, change)) return "docs";
  const { path, before } = file.changed;
  const roles = [path, before?.path ?? path].map(roleAt);
  const role = ROLES.findLast((each) => roles.includes(each)) ?? "product";
  return role === "product" && editsOnlyInlineTests(file) ? "test" : role;
}

function roleByPath(path: string, prefix: string): Role {
  const inProject = path.startsWith(prefix) ? path.slice(prefix.length) : path;
  if (isTestFile(path) || (isTestSupport(path) && !/(^|\/)README\.\w+$/.test(path))) return "test";
  if (DOCUMENT.test(path) || DOCS_FOLDER.test(inProject)) return "docs";
  return BUILD_FILES.some((pattern) => pattern.test(inProject)) ? "build" : "product";
}

function hasSameLines({ path, before, after }: ChangedFile, change: Change): boolean {
  const comment = COMMENT_LINES.find(([files]) => files.test(path))?.[1];
  if (!comment || before?.path !== path || before.mode !== after?.mode) return false;
  const [was, is] = [before, after].map((version) =>
    change
      .text(version)
      ?.split(/\r?\n/)
      .filter((line) => line.trim() && !comment.test(line))
      .join("\n"),
  );
  return was !== undefined && was === is;
}

/** Rust keeps its tests in the source file. */
function editsOnlyInlineTests({ changed, before, after }: CodeFile): boolean {
  if (!changed.path.endsWith(".rs") || changed.before?.path !== changed.path || !before || !after) return false;
  const outsideTests = (file: ParsedFile): string =>
    file.source
      .find(/#\[(cfg\(test\)|test)\]|\S+/, "uncommented")
      .flatMap(({ index, 0: word, 1: attribute }) => (attribute || isInTest(file, index) ? [] : word))
      .join(" ");
  return outsideTests(before) === outsideTests(after);
}
