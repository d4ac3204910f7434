import { STACKS } from "../project/scan/stacks";

const TEST_FOLDER = /(^|\/)(tests?|__tests__|specs?|e2e|cypress)\/|(^|\/)src\/\w+Test\//;
const SUPPORT_FOLDER =
  /(^|\/)(testdata|__snapshots__|__mocks__|__fixtures__|__helpers__|test[_-]?(utils?|helpers?|support|fixtures|data))\//i;
/** Product code uses these names too, so they mean test support only inside a test folder. */
const HELPER_FOLDER = /(^|\/)(_?helpers?|support|utils?|common|mocks?|stubs?|lib|resources|data)\//;
const SAMPLE_FOLDER = /(^|\/)(fixtures?|snapshots?)\//;
const HELPER_NAME =
  /^(_.*|(test[._-]?|spec_)?(helpers?|utils?|setup|teardown|support|common|fixtures?|mocks?)|.*[._-](helpers?|utils?|setup|config|fixtures?|mocks?|d))\.\w+$/i;
const SUPPORT_NAME =
  /^(conftest\.py|.*\.snap|setupTests\.\w+|(jest|vitest)[.-]setup\.\w+|test[.-](helpers?|utils?|setup)\.\w+|(test|spec)_helper\.\w+)$/;
const INSTALLED = /(^|\/)(node_modules|site-packages)\//;

/** File names that mark a test in any folder. */
const TEST_NAMES = [
  /[._-]test\.[cm]?[jt]sx?$/,
  /\.(spec|cy|e2e|e2e-spec|test-d)\.[cm]?[jt]sx?$/,
  /^test(-.+)?\.[cm]?[jt]s$/,
  /^(test_.*|.*_test|tests?)\.py$/,
  /_test\.go$/,
  /^(tests|.*_tests?)\.rs$/,
  /^test_.*\.rb$|_(test|spec)\.rb$/,
  /\.bats$|^test[_-].*\.(ba)?sh$|[._-](test|spec)\.(ba)?sh$/,
];

/** Files that a runner takes for tests because of where they are. */
const TEST_PLACES = [
  /(^|\/)(tests?|__tests__)\/.*\.[cm]?[jt]sx?$/,
  /(^|\/)spec\/.*[sS]pec\.[cm]?[jt]s$/,
  /(^|\/)tests?\/(.*\/)?test[^/]*\.py$/,
  /(^|\/)tests\/.*(?<!\/mod)\.rs$/,
  /(^|\/)tests?\/.*\.(ba)?sh$/,
];
const JVM_TEST = /^(Test[A-Z]\w*|\w*(Tests?|TestCase|IT|Spec))\.(java|kt|groovy|scala)$/;
/** A quick first filter for large trees: every pattern for tests above contains one of these. */
const ANY_SIGN = /test|spec|e2e|cypress|\.cy\.|\.bats$/i;

/** Whether a file holds test cases, going by its path, which has forward slashes. */
export function isTestFile(path: string): boolean {
  if (!ANY_SIGN.test(path)) return false;
  const name = baseName(path);
  const inside = belowTestFolder(path);
  if (INSTALLED.test(path) || SUPPORT_NAME.test(name)) return false;
  if (/(^|\/)(testdata|__\w+(?<!tests)__)\//.test(path) || SAMPLE_FOLDER.test(inside ?? "")) return false;
  if (TEST_NAMES.some((pattern) => pattern.test(name))) return true;
  if (STACKS.some(({ cases }) => cases?.test(path))) return !/(^|\/)(vendor|deps|Pods)\//.test(path);
  if (inside === undefined) return false;
  if (JVM_TEST.test(name)) return !/^(Abstract|Base)[A-Z]|^Test(Utils?|Helpers?|Data|Config\w*|Base)\./.test(name);
  if (SUPPORT_FOLDER.test(path) || HELPER_FOLDER.test(inside) || HELPER_NAME.test(name)) return false;
  return TEST_PLACES.some((pattern) => pattern.test(path));
}

/** Whether a file serves the tests without holding any. */
export function isTestSupport(path: string): boolean {
  if (INSTALLED.test(path) || isTestFile(path)) return false;
  // A spec/ or specs/ folder as often holds the product's specification.
  if (/(^|\/)specs?\//.test(path) && /\.(md|rst|adoc)$/.test(path) && !/(^|\/)fixtures?\//.test(path)) return false;
  return (
    TEST_FOLDER.test(path) || SUPPORT_FOLDER.test(path) || SUPPORT_NAME.test(baseName(path)) || /^fixtures\//.test(path)
  );
}

export function isInTestFolder(path: string): boolean {
  return TEST_FOLDER.test(path);
}

function belowTestFolder(path: string): string | undefined {
  const match = TEST_FOLDER.exec(path);
  return match ? path.slice(match.index + match[0].length) : undefined;
}

function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}
