import fs from "node:fs";
import path from "node:path";
import { readConfig } from "../project/config";
import type { Project } from "../project/project";
import { isFile, listFolder } from "../system/files";
import { withLongLock } from "../system/lock";
import { isTaken } from "../system/port";
import { bareLines } from "./runners/streams";
import type { Progress } from "./verdict";

/** A problem with this machine, because of which a check's failure says nothing about the code. */
export interface Obstacle {
  reason: string;
  remedy: string;
}

const TAIL_CHARACTERS = 256_000;
/** What runners print before an error's message. */
const ERROR_PREFIX = /^(?:E\s+)?(?:[\w.]*Error: |error: ['"]?)?/;

const PORT_TAKEN = [
  /^https?:\/\/\S+?:(\d+)\S* is already used, make sure/,
  /^Port (\d+) is already in use/,
  /^listen EADDRINUSE: address already in use \S*:(\d+)/,
];

const PLAYWRIGHT =
  "Run `npx playwright install --with-deps`, or set launchOptions.executablePath to a browser that is here.";
const PUPPETEER = "Run `npx puppeteer browsers install`, or set PUPPETEER_EXECUTABLE_PATH to a browser that is here.";
const CYPRESS = "Run `npx cypress install`, and name only a --browser that is here.";

/** Each may capture where the browser was looked for. */
const NO_BROWSER: [RegExp, string][] = [
  [/^browserType\.launch\w*: (?:Failed to launch \w+ because )?executable doesn't exist at (.+)/i, PLAYWRIGHT],
  [/^browserType\.launch\w*: Chromium distribution '\S+' is not found/i, PLAYWRIGHT],
  [/^║ Host system is missing dependencies to run browsers/, PLAYWRIGHT],
  [/^Could not find (?:Chrome|Chromium|Firefox|chrome-headless-shell) \((?:ver|rev)\. /, PUPPETEER],
  [/^(?:Browser was not found|Tried to find the browser) at the configured \w+ \((.+?)\)/, PUPPETEER],
  [
    /^The cypress npm package is installed, but the Cypress binary is missing|^No version of Cypress is installed/,
    CYPRESS,
  ],
  [/^Browser: '?\S+ was not found on your system/, CYPRESS],
];
const FAILED_ASSERTION = /^(?:E\s+)?(?:AssertionError\b|Error: expect\(|expect\(received\)|code: 'ERR_ASSERTION')/;

/**
 * Why a red check may not be the code's fault. Anyone can print these words, so they are not enough: the port must be
 * held now that all the check's own processes have ended, and a browser must be absent with no assertion failed.
 */
export async function obstacleIn(output: string): Promise<Obstacle | undefined> {
  const lines = bareLines(output.slice(-TAIL_CHARACTERS));
  const errors = lines.map((line) => line.replace(ERROR_PREFIX, ""));
  const port = await firstTaken(errors.flatMap((error) => PORT_TAKEN.flatMap((each) => each.exec(error)?.[1] ?? [])));
  if (port) return { reason: `port ${port} is taken`, remedy: freePortRemedy(port) };

  if (lines.some((line) => FAILED_ASSERTION.test(line))) return undefined;
  for (const [pattern, remedy] of NO_BROWSER) {
    const [said, place] = errors.map((error) => pattern.exec(error)).find(Boolean) ?? [];
    if (said && !(place && fs.existsSync(place))) return { reason: "its browser is missing", remedy };
  }
  return undefined;
}

/** `CI` keeps Playwright from testing a server that is already up, unless its configuration insists. */
export async function reusedServerObstacle(folder: string, progress: Progress): Promise<Obstacle | undefined> {
  const name = listFolder(folder).find((each) => /^playwright\.config\.[cm]?[jt]s$/.test(each));
  const file = name && path.join(folder, name);
  if (!file || !isFile(file)) return undefined;
  const source = fs.readFileSync(file, "utf8").replace(/^\s*(\/\/|\/?\*).*/gm, "");
  if (!/\breuseExistingServer["']?\s*:\s*true\b/.test(source) || source.includes("FOREMAN_PORT")) return undefined;

  const fix = "Set `reuseExistingServer: !process.env.CI`.";
  const named = source.matchAll(/(?:localhost:|127\.0\.0\.1:|\[::1\]:|port\b[^\n\d]{1,40})(\d{2,5})\b/gi);
  const port = await firstTaken([...named].flatMap(([, digits]) => digits ?? []));
  if (port) {
    const reason = `${name} would test the server that is already on port ${port}, whatever code that serves`;
    return { reason, remedy: `${freePortRemedy(port)} ${fix}` };
  }
  progress(`${name} reuses any server that is already up, which can pass broken code. ${fix}`);
  return undefined;
}

async function firstTaken(ports: readonly string[]): Promise<string | undefined> {
  for (const port of new Set(ports)) if (await isTaken(Number(port))) return port;
  return undefined;
}

function freePortRemedy(port: string): string {
  return `Stop that server if it is yours (\`lsof -i :${port}\` names it), or serve on $FOREMAN_PORT, which is free.`;
}

const END_TO_END = /\b(e2e|playwright|cypress|puppeteer|wdio|nightwatch|testcafe|start-server-and-test)\b/;
const REMIND_SECONDS = 30;

export function isEndToEnd({ name, command }: { name: string; command: string }): boolean {
  return name === "e2e" || END_TO_END.test(command);
}

/** Such checks tend to share a fixed port or a database, so a repository runs one at a time unless config says not. */
export function oneAtATime<T>(project: Project, progress: Progress, run: () => Promise<T>): Promise<T> {
  if (readConfig(project).checks.e2e?.parallel) return run();
  let nextReminder = 0;
  return withLongLock(path.join(project.shared, "e2e-lock"), run, (pid, seconds) => {
    if (seconds < nextReminder) return;
    nextReminder += REMIND_SECONDS;
    progress(`Waiting for another end-to-end check, in process ${pid}${seconds > 0 ? ` (${seconds} s so far)` : ""}`);
  });
}
