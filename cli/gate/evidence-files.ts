import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { listFolder } from "../system/files";
import { pathFrom } from "../system/paths";
import type { CheckResult } from "../tasks/receipt";

const MAX_FILES = 100;
const MAX_SCREENSHOTS = 20;
const PLAYWRIGHT_RESULTS = "test-results";
const MAX_HASHED_BYTES = 200 * 1024 * 1024;

/** Empties the folder that a check will know as `$FOREMAN_EVIDENCE`. */
export function prepareEvidence(folder: string): void {
  fs.rmSync(folder, { recursive: true, force: true });
  fs.mkdirSync(folder, { recursive: true });
}

/** Adds the screenshots that Playwright has put in its own folder since `sinceMs`, which its next run would wipe. */
export function gatherScreenshots(cwd: string, sinceMs: number, folder: string): void {
  const results = path.join(cwd, PLAYWRIGHT_RESULTS);
  if (!fs.statSync(results, { throwIfNoEntry: false })?.isDirectory()) return;
  const fresh = fs.readdirSync(results, { recursive: true, encoding: "utf8" }).filter((name) => {
    const stats = /\.(png|jpe?g)$/.test(name) ? fs.lstatSync(path.join(results, name)) : undefined;
    return stats?.isFile() && stats.mtimeMs >= sinceMs;
  });
  for (const name of fresh.sort().slice(0, MAX_SCREENSHOTS))
    fs.cpSync(path.join(results, name), path.join(folder, PLAYWRIGHT_RESULTS, name));
}

/** What a check left there: screenshots, traces, logs. Paths start at `base`. */
export function collectEvidence(folder: string, base: string): CheckResult["evidence"] {
  const names = fs.existsSync(folder) ? fs.readdirSync(folder, { recursive: true, encoding: "utf8" }).sort() : [];
  if (names.length === 0)
    for (const empty of [folder, path.dirname(folder)])
      if (listFolder(empty).length === 0) fs.rmSync(empty, { recursive: true, force: true });
  const files = names.map((name) => ({ name, stats: fs.lstatSync(path.join(folder, name)) }));
  const kept = files.filter(({ stats }) => stats.isFile() && stats.size <= MAX_HASHED_BYTES).slice(0, MAX_FILES);
  if (kept.length === 0) return undefined;
  return kept.map(({ name, stats }) => ({
    name: name.split(path.sep).join("/"),
    path: pathFrom(base, path.join(folder, name)),
    bytes: stats.size,
    sha256: createHash("sha256")
      .update(fs.readFileSync(path.join(folder, name)))
      .digest("hex"),
  }));
}
