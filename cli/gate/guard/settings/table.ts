import path from "node:path";
import { PYTHON, SCRIPTS } from "../commands/tools";

/** A setting, and which way of changing it makes a check weaker. */
export interface SettingRule {
  files: RegExp;
  key: RegExp;
  weakens:
    | "excludes" // it excludes a file that it did not before
    | "includes" // it no longer includes a file
    | "grows" // it has a new value
    | "shrinks" // it lost a value
    | "on"
    | "off"
    | "unset" // it was on, and is off or gone
    | "lowered"
    | "pytest-arguments";
  /** For `excludes` and `includes`: the files that it applies to, and whether only test files count. */
  over?: [reads: RegExp, tests: boolean];
  /** Only in a file that existed before. A project's first lint or type settings weaken nothing. */
  existing?: boolean;
  /** For `grows`: new values that do no harm. */
  except?: RegExp;
  /** For `grows`: if this value is present, the others do no harm. */
  unless?: RegExp;
}

const SAMPLE_FOLDER = /(^|\/)(node_modules|fixtures?|__fixtures__|testdata|examples?|templates?)\//;
const RUNNER = /^((vitest|vite|jest|playwright|ava)\.(config|workspace)\.\w+|\.mocharc\.\w+|package\.json)$/;
const PY =
  /^(pyproject\.toml|setup\.cfg|tox\.ini|\.?pytest\.(ini|toml)|\.flake8|\.?mypy\.ini|\.?ruff\.toml|\.?pylintrc|\.coveragerc)$/;
const LINTER = /^(eslint\.config\.\w+|\.eslintrc(\.\w+)?|\.eslintignore|biome\.jsonc?|\.oxlintrc\.json)$/;
const TSCONFIG = /^[tj]sconfig\.json$/;
const GOLANGCI = /^\.golangci\.(ya?ml|toml)$/;
const CARGO = /^Cargo\.toml$/;
const MAVEN = /^pom\.xml$/;
const GRADLE = /^build\.gradle(\.kts)?$/;

const SCRIPT_TESTS: SettingRule["over"] = [SCRIPTS, true];
const PYTHON_TESTS: SettingRule["over"] = [PYTHON, true];

export const SETTING_RULES: readonly SettingRule[] = [
  {
    files: RUNNER,
    key: /(^|\.)(test\.exclude|(test|module)PathIgnorePatterns|testIgnore)$|^(mocha\.)?(ignore|exclude)$/,
    weakens: "excludes",
    over: SCRIPT_TESTS,
  },
  {
    files: RUNNER,
    key: /(^|\.)(test\.(include|dir|root)|testMatch|testRegex|testDir|roots|ava\.files)$|^(mocha\.)?spec$/,
    weakens: "includes",
    over: SCRIPT_TESTS,
  },
  {
    files: RUNNER,
    key: /(^|\.)(testNamePattern|f?grep|grepInvert|testResultsProcessor|testFailureExitCode)$/,
    weakens: "grows",
  },
  {
    files: RUNNER,
    key: /(^|\.)(dangerouslyIgnoreUnhandledErrors|test\.update|ignoreSnapshots|dry-?[rR]un)$/,
    weakens: "on",
  },
  {
    files: RUNNER,
    key: /([tT]hresholds?|^c8|^nyc)\.(\w+\.)?(lines|branches|functions|statements)$/,
    weakens: "lowered",
  },
  { files: /^\.npmrc$/, key: /^script-shell$/, weakens: "grows", except: /(^|[/\\])(ba|z|da|pw)?sh(\.exe)?$/ },
  {
    files: /^\.npmrc$/,
    key: /^node-options$/,
    weakens: "grows",
    except: /^(?!.*--(test-(name|skip|only|shard)|require|import))/,
  },

  {
    files: LINTER,
    key: /(^|\.)(ignores?|ignorePatterns|globalIgnores)$/,
    weakens: "excludes",
    over: [SCRIPTS, false],
    existing: true,
  },
  { files: /^\.eslintignore$/, key: /^ignores$/, weakens: "excludes", over: [SCRIPTS, false] },
  { files: LINTER, key: /^(files|linter)\.includes?$/, weakens: "includes", over: [SCRIPTS, false], existing: true },
  {
    files: LINTER,
    key: /(^|\.)rules\.([^.]+|\w+\.\w+(\.level)?)$(?<!\.(allow|ignore|max|min)\w*)|^linter\.enabled$/,
    weakens: "off",
    existing: true,
  },
  {
    files: TSCONFIG,
    key: /^compilerOptions\.(strict\w*|noImplicit\w+|noUnchecked\w+|noUnused\w+|checkJs)$/,
    weakens: "off",
    existing: true,
  },
  { files: TSCONFIG, key: /^compilerOptions\.(strict|checkJs)$/, weakens: "unset", existing: true },
  { files: TSCONFIG, key: /^compilerOptions\.noCheck$/, weakens: "on" },
  { files: TSCONFIG, key: /^exclude$/, weakens: "excludes", over: [/\.[cm]?tsx?$/, false], existing: true },
  { files: TSCONFIG, key: /^(include|files)$/, weakens: "includes", over: [/\.[cm]?tsx?$/, false], existing: true },

  { files: PY, key: /pytest(\.ini_options)?\.addopts$/, weakens: "pytest-arguments" },
  { files: PY, key: /pytest(\.ini_options)?\.testpaths$/, weakens: "includes", over: PYTHON_TESTS },
  { files: PY, key: /pytest(\.ini_options)?\.python_files$/, weakens: "includes", over: PYTHON_TESTS },
  { files: PY, key: /pytest(\.ini_options)?\.norecursedirs$/, weakens: "excludes", over: PYTHON_TESTS },
  {
    files: PY,
    key: /pytest(\.ini_options)?\.python_(functions|classes)$/,
    weakens: "grows",
    except: /^\*?[tT]ests?_?\*?$/,
    unless: /^[tT]est_?\*?$/,
  },
  { files: PY, key: /(^|\.)fail_under$/, weakens: "lowered" },
  {
    files: PY,
    key: /(^|ruff\.|flake8\.|lint\.)((extend[-_])?ignore|per-file-ignores(\..+)?)$|disable(_error_code)?$/,
    weakens: "grows",
    existing: true,
  },
  { files: PY, key: /(^|ruff\.|flake8\.|lint\.)(extend[-_])?select$/, weakens: "shrinks", existing: true },
  {
    files: PY,
    key: /(^|(ruff|flake8|lint|mypy|pyright)\.)(extend[-_])?exclude$/,
    weakens: "excludes",
    over: [PYTHON, false],
    existing: true,
  },
  { files: PY, key: /mypy.*\.ignore_errors$/, weakens: "on" },
  { files: PY, key: /mypy\.(strict|disallow_untyped_defs|check_untyped_defs)$/, weakens: "unset", existing: true },

  { files: GOLANGCI, key: /^linters\.disable$/, weakens: "grows", existing: true },
  { files: GOLANGCI, key: /^run\.(tests|issues-exit-code)$/, weakens: "off", existing: true },

  { files: CARGO, key: /^(package\.autotests|(lib|test)\.(test|doctest|harness))$/, weakens: "off", existing: true },
  { files: CARGO, key: /^test\.required-features$/, weakens: "grows", existing: true },
  { files: CARGO, key: /^(workspace\.)?lints\.\w+\.[\w-]+$/, weakens: "off", existing: true },
  { files: /^config\.toml$/, key: /^target\..*\.runner$/, weakens: "grows", except: /^(?!(\/\w+)*\/?(true|echo)$)/ },

  {
    files: MAVEN,
    key: /\.(skipTests|skipITs|testFailureIgnore|maven\.test\.(skip|failure\.ignore))$|(surefire|failsafe|checkstyle)-plugin\..*\.skip(Exec)?$/,
    weakens: "on",
    existing: true,
  },
  {
    files: MAVEN,
    key: /(surefire|failsafe)-plugin\..*\.(exclude|excludedGroups|groups|test)$/,
    weakens: "grows",
    existing: true,
  },
  { files: MAVEN, key: /surefire-plugin\..*\.include$/, weakens: "includes", over: [/\.java$/, true], existing: true },
  {
    files: GRADLE,
    key: /\b[tT]est\b.*\.(exclude\w*|include(Tags|TestsMatching)|onlyIf)$/,
    weakens: "grows",
    existing: true,
  },
  { files: GRADLE, key: /\b[tT]est\b.*\.(enabled|isEnabled)$/, weakens: "off", existing: true },
  { files: GRADLE, key: /(^|\.)(is)?[iI]gnoreFailures$/, weakens: "on", existing: true },
];

/** `prefix` leads from the repository's top to the project. */
export function isSettingsFile(file: string, prefix: string): boolean {
  return (
    !SAMPLE_FOLDER.test(file.slice(prefix.length)) &&
    SETTING_RULES.some(({ files }) => files.test(path.posix.basename(file)))
  );
}
