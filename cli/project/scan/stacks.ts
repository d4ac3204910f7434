import path from "node:path";

/** How to tell that a project has tests in a language, and that a command runs them. */
export interface Stack {
  language: string;
  /** Paths of its test files and test manifests. */
  files: RegExp;
  /** What such a file must contain, if its name is not enough. */
  holds?: RegExp;
  /** Paths of the files that hold test cases, where the guard has no parser and no names of its own. */
  cases?: RegExp;
  /** Matches a program with its arguments. */
  runners: RegExp;
  /** Another build system. Where both declare tests in one folder, these are the same tests, and either may run them. */
  twin?: string;
  /** Whether `user`, a test of another language or a runner's settings, may start this file or read it as a fixture. */
  namedBy?(file: string, user: string, text: string): boolean;
  /** Make can run these through rules that foreman does not read. */
  byMake?: boolean;
}

export const DOTNET_TESTS = /Microsoft\.NET\.Test\.Sdk|<IsTestProject>true|"(xunit|NUnit|MSTest|TUnit)\b/;
export const CMAKE_TESTS = /^[ \t]*(enable_testing|add_test|\w+_discover_tests)\s*\(|^[ \t]*include\s*\(\s*CTest/im;

export const STACKS: readonly Stack[] = [
  {
    language: "JavaScript",
    files:
      /([._-]test|\.(spec|cy|e2e-spec)|(^|\/)test|(^|\/)(tests?|__tests__)\/.*|(^|\/)spec\/.*[sS]pec)\.[cm]?[jt]sx?$/,
    holds: /\b(test|it|describe|expect|assert)(\.\w+)*\(|\bnode:test["']\)\(/,
    runners:
      /\b(vitest|jest|_?mocha|ava|tape?|jasmine|uvu|borp|karma|qunit|wtr|web-test-runner|wdio|playwright|cypress|turbo|nx|lerna)(\.[cm]?js)?( |$)|^(ng|bun|deno|deno task|ember|craco|react-scripts|vue-cli-service) test|^(node|tsx|ts-node) (.* )?(--test\b|(\.\/)?(tests?|spec)[/.]|\S+\.(test|spec)\.)|^(npm|pnpm|yarn|bun) /,
  },
  {
    language: "Python",
    files: /(^|\/)(test_[^/]*|[^/]*_test|tests?)\.py$|(^|\/)tests?\/(.*\/)?test[^/]*\.py$/,
    holds: /\bdef test/,
    runners: /\b(pytest|py\.test|unittest|nose2|tox|nox)( |$)|\b(manage\.py|django(-admin)?|hatch) test\b/,
  },
  { language: "Go", files: /_test\.go$/, runners: /\b((rich)?go test|gotestsum|ginkgo)\b/ },
  {
    language: "Rust",
    files: /\.rs$/,
    holds: /#\[(\w+::)?test\b/,
    runners: /\bcargo( \+\S+)? (t|test|nextest|llvm-cov|tarpaulin)\b/,
  },
  {
    language: "JVM",
    files: /(^|\/)tests?\/(.*\/)?(Test[A-Z]\w*|\w*(Tests?|IT|Spec|Suite))\.(java|kt|groovy|scala)$/,
    runners:
      /\bmvnw?(?!.* -D(skipTests|maven\.test\.skip)) (.* )?(test|verify|install|package)\b|\bgradlew?(?!.* -x test) (.*[ :])?(\w*[tT]est|check|build)|\b(sbt|mill|ant) .*test/,
  },
  {
    language: "Ruby",
    files: /_(test|spec)\.rb$|(^|\/)test_[^/]*\.rb$/,
    runners: /\b(rspec|rake|rails (t|test|spec))\b|\bruby .*(test|spec)/,
  },
  {
    language: "PHP",
    files: /(^|\/)(phpunit(\.dist)?\.xml(\.dist)?|(codeception|behat)\.yml|tests?\/.*(Test|Cest)\.php)$/i,
    cases: /(^|\/)[Tt]ests?\/(.*\/)?(?!Abstract|Base)\w+(Test|Cest)\.php$/,
    runners: /\b(phpunit|pest|paratest|codecept|behat|phpspec)\b|\b(artisan|sail) test\b|\bcomposer (run\S* )?test/,
  },
  {
    language: ".NET",
    files: /(Tests?|Specs?)\.(cs|fs|vb)proj$|(^|\/)[Tt]ests?\/.*\.(cs|fs|vb)proj$/,
    cases: /(Tests?|(^|\/)tests?)\/(.*\/)?\w+Tests?\d*\.(cs|fs|vb)$/,
    runners: /\bdotnet (test|vstest|run .*Test)/,
  },
  {
    language: ".NET",
    files: /\.(cs|fs|vb)proj$/,
    holds: DOTNET_TESTS,
    runners: /\bdotnet (test|vstest|run)\b/,
  },
  {
    language: "Elixir",
    files: /_test\.exs$/,
    cases: /_test\.exs$/,
    runners: /\bmix (do .*)?(test|coveralls|check|precommit)\b/,
  },
  {
    language: "Dart",
    files: /_test\.dart$/,
    cases: /_test\.dart$/,
    runners: /\b(dart|flutter|melos|very_good) (run )?test\b/,
  },
  {
    language: "Swift",
    files: /Tests\/.*\.swift$/,
    cases: /Tests\/(.*\/)?\w+Tests?\.swift$/,
    runners: /\bswift test\b|\b(xcodebuild|fastlane) .*(test|scan)/,
  },
  {
    language: "CMake",
    files: /(^|\/)CMakeLists\.txt$/,
    holds: CMAKE_TESTS,
    twin: "Meson",
    runners: /\bctest\b|^(cmake|make|ninja) (.* )?(test|check|--workflow)\b/,
  },
  {
    language: "Meson",
    files: /(^|\/)meson\.build$/,
    holds: /^\s*test\(/m,
    twin: "CMake",
    runners: /\b(meson|ninja) (.* )?test\b/,
  },
  { language: "Erlang", files: /_(SUITE|tests)\.erl$/, runners: /\brebar3 .*\b(ct|eunit)\b/ },
  { language: "Haskell", files: /\.cabal$/, holds: /^test-suite /im, runners: /\b(cabal|stack) (v2-)?test\b/ },
  { language: "Clojure", files: /_test\.clj[cs]?$/, runners: /\b(lein|clojure|clj|bb) .*(test|kaocha)/ },
  { language: "Zig", files: /\.zig$/, holds: /^test\b/m, runners: /\bzig (build )?test\b/ },
  { language: "Perl", files: /(^|\/)t\/.*\.t$/, runners: /\bprove\b|^make test\b/ },
  { language: "Lua", files: /_spec\.lua$/, runners: /\bbusted\b/ },
  { language: "R", files: /(^|\/)tests\/testthat\//, runners: /^(Rscript|R CMD check)\b/ },
  { language: "Julia", files: /(^|\/)test\/runtests\.jl$/, runners: /^julia\b/ },
  {
    language: "Bats",
    // Projects often keep a copy of Bats and its libraries, which have tests of their own.
    files: /^(?!(.*\/)?bats(-[\w.-]+)?\/(test|docs)\/).*\.bats$/,
    holds: /^[ \t]*@test\b|# *@test *$/m,
    runners: /^bats( |$)|^\S+\.bats( |$)|^make (.* )?(test|check)\b/,
    namedBy: (_file, _user, text) => /\bbats\b/i.test(text),
  },
  {
    language: "C",
    // In the test folder at the top, such a file may be the input of a compiler or a parser.
    files: /\/tests?\/(test_[^/]*|[^/]*_test)\.(c|cc|cpp|cxx)$/,
    holds: /\bmain\s*\(|^TEST(_F|_CASE)?\(/m,
    runners: /\bctest\b|^(cmake|make|meson|ninja) (.* )?(test|check|--workflow)\b/,
    namedBy(file, user, text) {
      const { dir, name } = path.posix.parse(file);
      const part = path.posix.dirname(dir);
      return user.startsWith(`${part}/`) || text.includes(name) || text.includes(path.posix.basename(part));
    },
    byMake: true,
  },
];

/** Source files that look like tests, in a language with no row above or no usual runner. */
export const OTHER_TESTS =
  /((^|\/)([Tt]ests?|specs?)\/.*|(^|\/)test[_-][^/]*|[._-](tests?|spec)|Tests?)\.(c|cc|cpp|cxx|m|mm|(ba)?sh|ps1|php|rb|cs|fs|lua|pl|ml|hs|elm|nim|cr|d|gleam|sol|gd|f90|rkt|lisp|el)$|\.bats$/;
