import path from "node:path";

/** A program that checks something. Its patterns are matched against one argument, with `=value` if it has one. */
export interface Tool {
  /** Matches the start of the command, subcommand included. */
  command: RegExp;
  job: "test" | "lint" | "typecheck" | "build";
  /** Arguments that make it check less, or succeed despite what it finds. */
  narrowing?: RegExp;
  /** Arguments without which it checks less. */
  strict?: RegExp;
  /** Arguments whose value leaves files out. */
  excluding?: RegExp;
  /** Flags whose value is the next word. */
  takesValue?: RegExp;
  /** The files that it checks, unless path arguments narrow them. */
  reads?: RegExp;
}

export const SCRIPTS = /\.[cm]?[jt]sx?$/;
export const PYTHON = /\.py$/;

/** Arguments with which any tool checks nothing, or always succeeds. */
export const DISABLING_FLAG =
  /^(--help|--version|--dry-run|--exit-zero|--list(-?[tT]ests)?|--show-?[cC]onfig|--print-config)(=|$)/;

const PYTEST: Tool = {
  command: /^(pytest|py\.test)\b/,
  job: "test",
  narrowing:
    /^(-[km]|(--deselect|--co|--collect-only|--lf|--last-failed|--setup-(only|plan)|--fixtures|--suppress-\S+)(=|$))|::|^(-o|--override-ini)=(python_|testpaths|addopts)|^-p=no:(python|unittest)/,
  strict: /^--(doctest-modules|cov-fail-under)\b/,
  excluding: /^--ignore(-glob)?=/,
  takesValue:
    /^(-[kmpcoWn]|--(deselect|ignore|ignore-glob|cov|cov-report|cov-config|rootdir|tb|junitxml|maxfail|override-ini|basetemp))$/,
  reads: PYTHON,
};

export const TOOLS: readonly Tool[] = [
  {
    command: /^(node|tsx)(?=( \S+)* --test( |$))/,
    job: "test",
    narrowing: /^--test-(name-pattern|skip-pattern|only|shard)\b/,
    takesValue:
      /^(-r|--(require|import|loader|env-file|test-(name-pattern|skip-pattern|shard|reporter|reporter-destination|concurrency|timeout)))$/,
    reads: SCRIPTS,
  },
  {
    command: /^(vitest( run| watch)?|jest|react-scripts test|playwright test|cypress run|(bun|deno) test)\b/,
    job: "test",
    narrowing:
      /^(-[tgou]|--(testNamePattern|test-name-pattern|grep|grep-invert|filter|shard|changed|changedSince|onlyChanged|onlyFailures|lastCommit|findRelatedTests|project|selectProjects|testPathPatterns?|testMatch|testRegex|dir|spec|update|updateSnapshot|dangerouslyIgnoreUnhandledErrors|testFailureExitCode))(=|$)|^(list|related)$/,
    excluding: /^--(exclude|testPathIgnorePatterns|modulePathIgnorePatterns)=/,
    takesValue:
      /^(-[tgc]|--(testNamePattern|grep|config|reporters?|exclude|testPathIgnorePatterns|modulePathIgnorePatterns|project|environment|env|pool|maxWorkers|outputFile))$/,
    reads: SCRIPTS,
  },
  {
    command: /^(_?mocha|ava|tap|tape|jasmine|uvu|borp)\b/,
    job: "test",
    narrowing: /^(-[gfm]|--(grep|fgrep|invert|match|filter|only|pass-on-failing-test-suite))(=|$)/,
    strict: /^--(recursive|check-coverage)$/,
    excluding: /^--(ignore|exclude)=/,
    takesValue: /^(-[gfmrRt]|--(grep|fgrep|match|require|reporter|timeout|config|ignore|exclude|file))$/,
    reads: SCRIPTS,
  },
  PYTEST,
  {
    command: /^unittest( discover)?\b/,
    job: "test",
    narrowing: /^-k|^(-p|--pattern)=(?!test_?\*(\.py)?$|\*)/,
    takesValue: /^(-[kpt]|--pattern)$/,
    reads: PYTHON,
  },
  {
    command: /^(go test|gotestsum|richgo test)\b/,
    job: "test",
    narrowing: /^--?(run|skip|short|list|c|n|exec)(=|$)|^-count=0/,
    strict: /^-(race|tags)\b/,
    takesValue: /^-(run|skip|count|tags|timeout|coverprofile|coverpkg|p)$/,
    reads: /\.go$/,
  },
  {
    command: /^cargo( \+\S+)? (test|nextest run)\b/,
    job: "test",
    narrowing: /^(-p|-E|--(package|lib|bins?|doc|test|skip|exclude|no-run|ignored|exact))(=|$)|^[a-z_][\w:]*$/,
    strict: /^--(workspace|all|all-features|all-targets|include-ignored)$/,
    takesValue:
      /^(-[pjFE]|--(package|test|bin|skip|exclude|features|target|profile|color|test-threads|manifest-path))$/,
  },
  {
    command: /^mvnw?(?=.* (test|verify|install|package)\b)/,
    job: "test",
    narrowing:
      /^-D(skip(Tests|ITs)|maven\.test\.(skip|failure\.ignore)|testFailureIgnore)(=true)?$|^-D(test|groups|excludedGroups)=|^(-fn|--fail-never|-pl)$/,
  },
  {
    command: /^gradlew?(?=.*[ :](test|check|build)\b)/,
    job: "test",
    narrowing: /^(-x|--exclude-task|--tests|-m)(=|$)/,
    takesValue: /^(-x|--exclude-task|--tests)$/,
  },
  { command: /^(tox|nox|rspec|phpunit|bats|ctest|tsd|tstyche|dotnet test)\b/, job: "test" },
  {
    command: /^(eslint|oxlint|biome( check| lint| ci)?|standard|xo|next lint)\b/,
    job: "lint",
    narrowing: /^--(quiet|no-eslintrc|no-config-lookup|skip|only|changed|staged)(=|$)|^--rule=.*(off|0)/,
    strict: /^--(max-warnings|error-on-warnings)\b/,
    excluding: /^--ignore-pattern=/,
    takesValue: /^(-[cf]|--(config|ext|format|rule|max-warnings|ignore-pattern|ignore-path))$/,
    reads: SCRIPTS,
  },
  {
    command: /^(ruff( check)?(?! format)|flake8|pylint)\b/,
    job: "lint",
    narrowing: /^--((extend-)?ignore|disable|select|fix-only)(=|$)/,
    excluding: /^--(extend-)?exclude=/,
    takesValue: /^--((extend-)?(ignore|exclude|select)|disable|config)$/,
    reads: PYTHON,
  },
  {
    command: /^(go vet|golangci-lint( run)?|staticcheck)\b/,
    job: "lint",
    narrowing: /^(-D|--(disable|disable-all|new|issues-exit-code=0))(=|$)/,
    takesValue: /^(-[Dc]|--(disable|config|issues-exit-code))$/,
    reads: /\.go$/,
  },
  {
    command: /^cargo( \+\S+)? clippy\b/,
    job: "lint",
    narrowing: /^(-A|--allow|--cap-lints)/,
    strict: /^(-D|--deny|--workspace|--all-targets)/,
    takesValue: /^(-[AD]|--(allow|deny))$/,
  },
  {
    command: /^(tsc|vue-tsc|tsgo)\b/,
    job: "typecheck",
    narrowing: /^--(noCheck|listFilesOnly)\b|^--(strict\w*|noImplicit\w+)=false/,
    strict: /^--strict\b/,
    takesValue: /^(-p|--(project|outDir|strict\w*|noImplicit\w+))$/,
  },
  {
    command: /^(mypy|pyright|ty check)\b/,
    job: "typecheck",
    narrowing: /^--(disable-error-code|ignore-missing-imports|follow-imports=skip|allow-\S+)(=|$)/,
    strict: /^--strict$/,
    excluding: /^--exclude=/,
    takesValue: /^--(exclude|config-file|disable-error-code|follow-imports)$/,
    reads: PYTHON,
  },
  { command: /^(go build|cargo (build|check)|(vite|next) build|webpack|rollup|esbuild|tsup|tsdown)\b/, job: "build" },
];

/** The tool that some words call, and the `start` of their `line` that names it. The program loses its folder. */
export function toolOf([program = "", ...rest]: readonly string[]): { tool?: Tool; start: string; line: string } {
  const line = [path.posix.basename(program), ...rest].join(" ");
  const tool = TOOLS.find(({ command }) => command.test(line));
  return { tool, start: tool?.command.exec(line)?.[0] ?? program, line };
}

/** Programs that check nothing. */
export const IDLE =
  /^(true|:|echo|printf|exit|cd|export|set|sleep|ls|cat|tee|rm|mkdir|(node|python[\d.]*) (-e|-p|-c|-v|--eval|--version))( |$)/;
