export const WINDOWS = process.platform === "win32";

const NOT_ON_WINDOWS = ["win32"];
const ONLY_ON_LINUX = ["win32", "darwin"];

/** What a test may need, and the systems that lack it. Linux lacks nothing. */
const MISSING_ON = {
  "/dev/full": ONLY_ON_LINUX,
  "/proc": ONLY_ON_LINUX,
  "a script in place of git": NOT_ON_WINDOWS,
  cron: NOT_ON_WINDOWS,
  "file modes": NOT_ON_WINDOWS,
  make: NOT_ON_WINDOWS,
  "POSIX paths, as in the recordings of 0.10.8": NOT_ON_WINDOWS,
  "POSIX pipes": NOT_ON_WINDOWS,
  signals: NOT_ON_WINDOWS,
  ulimit: NOT_ON_WINDOWS,
};
type Need = keyof typeof MISSING_ON;

/** The one way to leave out a test, or an assertion, on some system: `test.skipIf(lacks("signals"))`. */
export function lacks(need: Need): boolean {
  if (!MISSING_ON[need]) throw new Error(`Add "${need}" to test/support/platform.ts`);
  return MISSING_ON[need].includes(process.platform);
}

export const LACKING = (Object.keys(MISSING_ON) as Need[]).filter(lacks);
