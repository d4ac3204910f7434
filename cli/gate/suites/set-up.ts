import path from "node:path";

/** The name of a program, a subcommand or a script that prepares a run, or tidies up after it. */
const SET_UP_NAME =
  /^(build|bundle(?=[.:_-])|compile|(code)?gen|generate|prepare|set-?up|bootstrap|clean(up)?|teardown|copy|download|fetch|migrate|seed|wait|lint|format|rimraf|mkdirp|shx|(pre|post)$)([.:_-]|$)|:(setup|prepare|generate|migrate|seed|clean)$/;
const CONTAINERS = /^(docker|podman)[ -]compose (.* )?(up (.* )?(-d|--detach|--wait)|down)( |$)/;
/** As in `./build.py test` and `build-and-test`. */
const ASKS_FOR_TESTS = /^-*(run-|with-)?(tests?|check)$|and[_-](test|check)/;
const NAMES_TESTS = /test|spec|e2e/i;

/**
 * Whether the names show that an unknown program only prepares a run. Its own words decide, or else the nearest script
 * around it whose name says what it does.
 */
export function isSetUp(words: readonly string[], callers: readonly string[]): boolean {
  if (CONTAINERS.test(words.join(" "))) return true;
  for (const names of [words, ...callers.map((name) => [name]).reverse()]) {
    // The value of an option, as in `--dir build`, does not say what the program does.
    const verbs = names.filter((name, at) => !names[at - 1]?.startsWith("-") || /\.([cm]?[jt]s|py)$/.test(name));
    if (names.some((name) => ASKS_FOR_TESTS.test(name))) return false;
    if (verbs.slice(0, 3).some((name) => SET_UP_NAME.test(path.posix.basename(name)))) return true;
    if (names.some((name) => NAMES_TESTS.test(name))) return false;
  }
  return false;
}
