/**
 * How tests are skipped or focused in a language whose tests the guard does not parse. Markers are only counted, so this
 * misses one that moves to another test, and a tag that the runner's settings exclude, as in `.rspec`.
 */
export interface SkipMarkers {
  files: RegExp;
  /** Where a comment or string starts. The patterns see neither comments nor the text of strings. */
  opener: RegExp;
  skip: RegExp;
  focus?: RegExp;
}

const HASH = /(?<line>#)|"""|["']/;
const SLASHES = /(?<line>\/\/)|(?<block>\/\*)|"""|["']/;

export const SKIP_MARKERS: readonly SkipMarkers[] = [
  {
    files: /(^|\/)(test|spec)\/.*\.rb$|_(test|spec)\.rb$|(^|\/)test_[^/]*\.rb$/,
    opener: HASH,
    skip: /(^|[;{]|\b(do|then|return))[ \t]*((skip|pending|omit|pend)(_if|_unless|_until)?(?=[ \t]*($|[("};]|(if|unless|do)\b))|x(it|specify|example|describe|context|scenario|feature)[ (]+["{A-Z])|^[ \t]*(RSpec\.)?(it|specify|describe|context|scenario|feature)\b.{0,300}, *(:(skip|pending)\b|(skip|pending):(?! *(false|nil)))/,
    focus:
      /^[ \t]*(RSpec\.)?(f(it|specify|example|describe|context)[ (]+["{A-Z]|focus[ \t]*($|"|def\b)|(it|specify|describe|context|scenario|feature)\b.{0,300}, *(:focus\b|focus: *true))/,
  },
  {
    files: /(^|\/)[Tt]ests?\/.*\.php$|Test\.php$/,
    opener: /(?<line>\/\/|#(?!\[))|(?<block>\/\*)|["']/,
    skip: /\bmarkTest(Skipped|Incomplete)\s*\(|(\}\s*\)|^(it|test)\(.{0,300}\))\s*->(skip|todo)\((?!\d)|\)\s*->(skip\((?=\s*(\)|"|(true|fn|function)\b))|(skip|only)On(Windows|Mac|Linux|Php|CI)\(|skipLocally\()|^[ \t]*todo\(|#\[Requires\w+/,
    focus: /(\}\s*\)|^(it|test)\(.{0,300}\))\s*->only\(\)/,
  },
  {
    files: /(Tests?|Specs?|(^|\/)tests?)(\/.*)?\.(cs|fs)$/,
    opener: SLASHES,
    skip: /\b\w*(Fact|Theory|InlineData|TestCase)\s*\([^()]{0,300}\b(Skip|Ignore|Explicit)\s*=(?!\s*false)|[[,<][ \t]*(Ignore|Explicit|Skip)[ \t]*[\](,>]|\bAssert\.(Ignore|Inconclusive|Skip\w*)\s*\(|\bSkip\.If/,
  },
  {
    files: /_test\.exs$/,
    opener: HASH,
    skip: /@(module|describe)?tag([ (]+:(skip|pending)\b|\b.{0,200}\bskip:(?! *false))/,
  },
  {
    files: /_test\.dart$/,
    opener: SLASHES,
    skip: /@Skip\(|[,(]\s*skip:(?!\s*(false|null|\d))|\bmarkTestSkipped\(/,
    focus: /\bsolo:\s*true/,
  },
  {
    files: /Tests\/.*\.swift$/,
    opener: SLASHES,
    skip: /\bXCT(Skip\w*|ExpectFailure)\b|\bwithKnownIssue\b|\bTest\.cancel\(|@(Test|Suite)\([^{]{0,300}?\.(disabled\(|enabled\(if)/,
  },
  {
    files: /(^|\/)CMakeLists\.txt$|\.cmake$/,
    opener: /(?<line>#)|"/,
    skip: /\b(DISABLED|WILL_FAIL)\s+("|(TRUE|True|true|ON|On|on|YES|yes|1)\b)|\bSKIP_(RETURN_CODE|REGULAR_EXPRESSION)\b/,
  },
  {
    files: /[Tt]est.*\.(c|cc|cpp|cxx)$/,
    opener: SLASHES,
    skip: /^[ \t]*(TYPED_)?TEST\w*\([\w\s,]{0,200}\bDISABLED_|^(?![ \t]*#).{0,200}\b(GTEST_SKIP|QSKIP|SKIP|TEST_IGNORE\w*|doctest::skip)\(/,
  },
];
