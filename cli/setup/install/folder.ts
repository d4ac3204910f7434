import fs from "node:fs";
import path from "node:path";
import { Failure, unlessMissing } from "../../system/errors";
import { listFolder, readText, rename, replaceFile, writeFile } from "../../system/files";

/** Lists the files that an install put in a folder, one a line. A folder without it is not ours. */
const MANIFEST = ".foreman-files";

/** Contents by relative path, with forward slashes. */
export type Files = Map<string, { bytes: Buffer; mode: number }>;

export type InstallOutcome = "installed" | "updated" | "removed" | "unchanged";

/** Installs `files` in `folder`. `create` is a host's own way of filling a folder that does not exist yet. */
export async function putFolder(
  folder: string,
  files: Files,
  force: boolean,
  create: () => Promise<void> | void = () => writeFolder(folder, files),
): Promise<InstallOutcome> {
  const ours = ourFiles(folder);
  if (ours) return update(folder, files, ours);
  const foreign = isForeign(folder);
  if (foreign && !force) throw notOurs(folder, "replace");
  const aside = `${folder}.replaced-${process.pid}`;
  if (foreign) rename(folder, aside);
  try {
    await create();
  } catch (error) {
    fs.rmSync(folder, { recursive: true, force: true });
    if (foreign) rename(aside, folder);
    throw error;
  }
  // The host may have added records of its own, which uninstall must remove too.
  writeManifest(folder, filesIn(folder));
  fs.rmSync(aside, { recursive: true, force: true });
  return "installed";
}

/** Removes what was installed. Files that the user added stay. */
export function removeFolder(folder: string, force: boolean): InstallOutcome {
  const ours = ourFiles(folder);
  if (ours) removeFiles(folder, [...ours, MANIFEST]);
  else if (!isForeign(folder)) return "unchanged";
  else if (force) fs.rmSync(folder, { recursive: true });
  else throw notOurs(folder, "remove");
  return "removed";
}

/** The manifest is written first, so that an interrupted install can be run again. */
export function writeFolder(folder: string, files: Files): void {
  writeManifest(folder, [...files.keys()]);
  for (const [name, { bytes, mode }] of files) replaceFile(path.join(folder, name), bytes, mode);
}

/** The plain files under a folder. Links are not followed, and dependencies and history are left out. */
export function filesIn(folder: string, prefix = ""): string[] {
  const entries = unlessMissing(() => fs.readdirSync(path.join(folder, prefix), { withFileTypes: true })) ?? [];
  return entries
    .filter(({ name }) => ![MANIFEST, "node_modules", ".git"].includes(name))
    .flatMap((entry) => {
      if (entry.isDirectory()) return filesIn(folder, `${prefix}${entry.name}/`);
      return entry.isFile() ? [prefix + entry.name] : [];
    });
}

function update(folder: string, files: Files, ours: string[]): InstallOutcome {
  const holds = (name: string, bytes: Buffer): boolean =>
    unlessMissing(() => fs.readFileSync(path.join(folder, name)))?.equals(bytes) ?? false;
  const dropped = ours.filter((name) => !files.has(name));
  // Hosts keep their records under hidden names.
  const stale = dropped.filter((name) => !name.startsWith("."));
  if (stale.length === 0 && [...files].every(([name, { bytes }]) => holds(name, bytes))) return "unchanged";
  removeFiles(folder, stale);
  writeFolder(folder, files);
  writeManifest(folder, [...files.keys(), ...dropped.filter((name) => !stale.includes(name))]);
  return "updated";
}

/** Only names that are really inside the folder count, whatever the manifest says. */
function ourFiles(folder: string): string[] | undefined {
  const listed = readText(path.join(folder, MANIFEST))?.text.split(/\r?\n/);
  return listed && filesIn(folder).filter((name) => listed.includes(name));
}

function writeManifest(folder: string, names: string[]): void {
  writeFile(path.join(folder, MANIFEST), `${names.sort().join("\n")}\n`);
}

function removeFiles(folder: string, names: string[]): void {
  for (const name of names) {
    fs.rmSync(path.join(folder, name));
    for (let at = path.dirname(path.join(folder, name)); at.startsWith(folder); at = path.dirname(at)) {
      if (!isEmptyFolder(at)) break;
      fs.rmdirSync(at);
    }
  }
}

function isEmptyFolder(folder: string): boolean {
  return fs.lstatSync(folder).isDirectory() && listFolder(folder).length === 0;
}

function isForeign(folder: string): boolean {
  return unlessMissing(() => !isEmptyFolder(folder)) ?? false;
}

function notOurs(folder: string, verb: string): Failure {
  return new Failure(
    "refused",
    `${folder} was not made by \`foreman install\`. Nothing was changed.`,
    `Move it away, or pass --force to ${verb} it with all that is in it.`,
  );
}
