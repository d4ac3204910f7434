import fs from "node:fs";
import path from "node:path";
import { isCode } from "../code-files";

/** Captures the folder above, the report's folder, and the path inside it. */
export const REPORT_FOLDER =
  /^(.*?\/)??(test-results|playwright-report|blob-report|coverage|htmlcov|\.nyc_output)\/(.+)$/s;
const REPORT_FILE = /(^|\/)(\.coverage(\.[^/]+\.\d+\.\w+)?|\.eslintcache|[^/]*\.tsbuildinfo)$/;
/** The scripts that HTML reports bring with them. */
const REPORT_SCRIPT = /(^|\/)(prettify|sorter|block-navigation|coverage_html\w*)\.js$|^trace\//;
/** A folder named `coverage` may be source, as in an insurance app. It is a report only if it has one of these. */
const COVERAGE_SIGNS = [
  "lcov.info",
  "coverage-final.json",
  "coverage-summary.json",
  "clover.xml",
  "prettify.js",
  "tmp",
];
const MANIFESTS = ["package.json", "pyproject.toml", "setup.py", "ai"];

const DATABASE = /\.(sqlite3?|db)(-wal|-shm|-journal)?$/;
const RECORDS = /\.(json|jsonl|ndjson|csv)$/;
const FIXTURE = /(^|\/)(_*fixtures?_*|testdata|seeds?|tests?|__tests__|assets|public|static|resources)\//;
export const DATA_FOLDER = /(^|\/)\.?(data|db|var|storage)\/$/;

/**
 * Whether a file is a report or data, and so is moved aside during checks. `leftByTests` holds the data files that
 * tests were seen to create. Paths are relative to `top`.
 */
export function isReportOrData(top: string, file: string, leftByTests: readonly string[]): boolean {
  const fits = isReport(top, file) || isDatabase(top, file) || (leftByTests.includes(file) && mayBeData(top, file));
  return fits && fs.lstatSync(path.join(top, file), { throwIfNoEntry: false })?.isFile() === true;
}

/** A report that has many files is named by its folder. */
export function shortName(file: string): string {
  return file.replace(REPORT_FOLDER, "$1$2/");
}

export function isReport(top: string, file: string): boolean {
  if (REPORT_FILE.test(file)) return true;
  const [, above = "", folder, inside = ""] = REPORT_FOLDER.exec(file) ?? [];
  if (!folder || (isCode(file) && !REPORT_SCRIPT.test(inside)) || !isPackage(top, above)) return false;
  return folder !== "coverage" || holdsAny(path.join(top, above, folder), COVERAGE_SIGNS);
}

export function isDatabase(top: string, file: string): boolean {
  return DATABASE.test(file) ? !FIXTURE.test(file) : path.basename(file) === "db.json" && mayBeData(top, file);
}

export function isSqlite(file: string): boolean {
  return DATABASE.test(file);
}

/**
 * `app.db` for SQLite's side files `app.db-wal`, `app.db-shm` and `app.db-journal`. Any other path is returned as it
 * is.
 */
export function mainFileOf(file: string): string {
  return file.replace(DATABASE, ".$1");
}

/** Whether an app could store data in this file. It counts as data only after a test is seen to create it. */
export function mayBeData(top: string, file: string): boolean {
  if (DATABASE.test(file)) return true;
  const folder = file.slice(0, file.lastIndexOf("/") + 1);
  return RECORDS.test(file) && !FIXTURE.test(file) && (DATA_FOLDER.test(folder) || isPackage(top, folder));
}

function isPackage(top: string, folder: string): boolean {
  return folder === "" || holdsAny(path.join(top, folder), MANIFESTS);
}

function holdsAny(folder: string, names: readonly string[]): boolean {
  return names.some((name) => fs.existsSync(path.join(folder, name)));
}
