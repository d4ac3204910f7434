import fs from "node:fs";
import path from "node:path";
import { isFile } from "../../system/files";
import { tryGit } from "../../system/git";
import { secretIn } from "../../system/secrets";
import type { Change } from "../change/change";
import type { Copy } from "../change/copy";
import { filtersOf, type TreeEntry } from "../change/trees";
import { isSecretName } from "../guard/secrets";

/** What an AI CLI would obey if it found it in its folder. */
const INSTRUCTIONS =
  /(^|\/)((AGENTS|CLAUDE|GEMINI)(\.\w+)?\.md|\.(cursorrules|windsurfrules|geminiignore|mcp\.json)|copilot-instructions\.md|opencode\.jsonc?)$|(^|\/)\.(claude|codex|gemini|opencode|agents|cursor|github\/(copilot|instructions|skills|agents))(\/|$)/i;

/** The git filters of git-crypt, transcrypt and their like, which decrypt a file as it is checked out. */
const DECRYPTS = /crypt|sops|secret|vault|strongbox|(^|[-_])age(nix)?$/i;

/** The files of the judged tree and of the base that no reviewer may see, not even as a diff. */
export function secretFiles(change: Change): Set<string> {
  const { top } = change.repository;
  const withKeys = (tryGit(top, ["grep", "-lzIF", "-e", "PRIVATE KEY", change.tree, "--"]) ?? "")
    .split("\0")
    .filter((hit) => hit && holdsSecret(tryGit(top, ["cat-file", "blob", hit])))
    .map((hit) => hit.slice(change.tree.length + 1));
  const changed = change.files.filter(
    ({ before, after }) =>
      isSecretName(before?.path ?? "") || [before, after].some((side) => holdsSecret(change.text(side))),
  );
  const named = change.entries("tree").filter((entry) => isSecretName(entry.path));
  return new Set([...withKeys, ...[...changed, ...named].map((file) => file.path)]);
}

function holdsSecret(text: string | undefined): boolean {
  const lines = text?.split("\n") ?? [];
  return lines.some((line, at) =>
    secretIn(line, line.includes("PRIVATE KEY") ? lines.slice(at + 1, at + 6).join("\n") : ""),
  );
}

/** These are left out of the copy alone. The diff shows them as git stores them, so the attribute hides no change. */
function encryptedFiles(change: Change): string[] {
  const files = change.entries("tree").map((entry) => entry.path);
  return [...filtersOf(change.repository, files)].flatMap(([file, filter]) => (DECRYPTS.test(filter) ? file : []));
}

/**
 * Fills a folder with the judged tree, without secrets, instruction files or host settings. Symbolic links become
 * plain files, so that none leads out. A custom reviewer's own files come from the base, where it has them.
 */
export function makeCopy(change: Change, copy: Copy, secrets: ReadonlySet<string>, ownFiles: readonly string[]): void {
  const withheld = new Set([...secrets, ...encryptedFiles(change)]);
  const isShown = (entry: TreeEntry): boolean => !withheld.has(entry.path) && !INSTRUCTIONS.test(entry.path);
  const fromBase = ownFiles.length > 0 ? change.entries("base").filter((entry) => ownFiles.includes(entry.path)) : [];
  const entries = [
    ...change.entries("tree").filter((entry) => isShown(entry) && !fromBase.some(({ path }) => path === entry.path)),
    ...fromBase,
  ];
  copy.become({ entries, inertLinks: true });
  for (const file of ownFiles) {
    const [source, target] = [path.join(change.repository.top, file), path.join(copy.top, file)];
    if (file.length > 255 || fs.existsSync(target) || !isFile(source)) continue;
    fs.cpSync(source, target, { dereference: true });
  }
}
