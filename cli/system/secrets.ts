const MASK = "[hidden]";
const SHORTEST_VALUE = 8;

/** The start of a word, also after an escaped line break or a colour code. */
const START = String.raw`(?<=^|[^A-Za-z0-9]|\\[nrt]|\[[\d;]{0,20}m)`;
const PLACEHOLDER = /EXAMPLE|(.)\1{11}/i;
const KEY_HEADER = /-----BEGIN [A-Z ]*PRIVATE KEY( BLOCK)?-----/;

/** Tokens whose format shows that they are secrets. The guard refuses these, and only these. */
const TOKENS: readonly [what: string, shape: RegExp][] = [
  ["an AWS access key", /(AKIA|ASIA)[A-Z2-7]{16}\b/],
  ["a GitHub token", /(gh[pousr]_[A-Za-z0-9]{36,255}|github_pat_\w{60,255})\b/],
  ["a GitLab token", /glpat-[\w-]{20,64}/],
  ["an Anthropic key", /sk-ant-[a-z]{3,5}\d\d-[\w-]{40,200}/],
  ["an OpenAI key", /sk-((proj|svcacct|admin)-[\w-]{40,250}|[A-Za-z0-9]{48}\b)/],
  ["a Google API key", /AIza[\w-]{35}(?![\w-])/],
  ["a Slack token", /xox[abprs]-\d{8,14}-[\w-]{16,120}/],
  ["a Stripe key", /[sr]k_live_[A-Za-z0-9]{20,120}/],
  ["an npm token", /npm_[A-Za-z0-9]{36}\b/],
];

/** Probable secrets, which tests may also contain for good reasons. They are masked, but do not block a commit. */
const LIKELY_TOKENS = [
  // Servers quote a key that they refuse, often with stars in the middle.
  /sk-(?=[\w-]{0,60}[A-Z*])[\w*-]{12,}/,
  /sk-[a-z0-9]{32,}/,
  /ya29\.[\w.-]{20,}/,
  /(?<![_-])eyJ[\w-]{8,2000}\.eyJ[\w-]{8,}\.[\w-]*/,
  /(hf_|whsec_|[sr]k_test_)[A-Za-z0-9]{24,}/,
  /pypi-AgE[\w-]{40,}/,
];

const WHOLE_TOKENS = TOKENS.map(([what, { source }]) => [what, new RegExp(`\\b${source}`)] as const);
const ANY_TOKEN = [...TOKENS.map(([, shape]) => shape), ...LIKELY_TOKENS].map(({ source }) => source).join("|");

/** What is masked is the group `secret`, or else the whole match. */
const SHAPES = [
  new RegExp(`${START}(?:${ANY_TOKEN})`, "dg"),
  /\bBearer (?<secret>(?=[\w.~+/-]{0,40}\d|[\w.~+/-]{20})[\w.~+/-]{7,}[\w~+/-]=*)/dgi,
  /\bAuthorization\\?["']?: ?\\?["']?(?:Basic|Token) (?<secret>[\w+/-]{8,}=*)/dgi,
  /:\/\/(?<secret>[^\s/:@"'`]{0,200}:(?![$<{*])[^\s/?"'`]{1,500}|[\w-]{20,500})@/dg,
  /[?&](?:key|sig|[\w-]{0,20}signature)=(?<secret>[\w%+/=-]{16,})/dgi,
  /hooks\.slack\.com\/services\/(?<secret>[\w/]{20,})/dg,
  // The key's lines may be indented, quoted, or on one line. Its end may have been cut off.
  new RegExp(
    String.raw`${KEY_HEADER.source}(?:(?:(?!-----BEGIN)[^]){0,200}?[A-Za-z0-9+/]{40}(?:(?!-----BEGIN)[^]){0,20000}?-----END [A-Z ]*-----|(?:(?:\\[rn]|[\s"'#>|]){1,40}[A-Za-z0-9+/=]{16,}){1,400})`,
    "dg",
  ),
];

/** Tested on a name in snake case. */
const SECRET_NAME =
  /(password|passwd|passphrase|secret|token|credentials?|(^|_)(api|access|secret|private)_?key(_base)?|_(pass|pwd))(_\d+)?$/i;
/** In capitals, as variables are named, these endings mean a secret too. */
const SECRET_VARIABLE = /^[A-Z\d_]+_(AUTH|PAT|(?<!(PUBLIC|PUBLISHABLE|CACHE|PRIMARY|FOREIGN|SORT|PROJECT)_)KEY)$/;
/** Names that mean nothing but a secret. A `token` or a `key` may also be a parser's or a map's. */
const PASSWORD_NAME = /(password|passwd|passphrase|secret|_pass|_pwd|api[_-]?key)(_\d+)?$/i;
/** A value that only refers to a secret (a variable, a path, a placeholder), or that is a word such as `null`. */
const NO_SECRET =
  /^([$<{[(%=>]|\*+$|process\.env|op:\/\/|(true|false|null|none|nil|undefined)$|(?![A-Za-z0-9/+]{40}$)(~|\.{0,2})\/[\w./-]*$)/i;

type Span = [start: number, end: number];

/**
 * Replaces each secret in a text by `[hidden]`. Call it before the text is cut short, since half a secret is not
 * recognised. `env` holds the variables whose values are looked for.
 */
export function maskSecrets(text: string, env: NodeJS.ProcessEnv = process.env): string {
  const spans = [...shapesIn(text), ...assignmentsIn(text), ...variablesIn(text, env)].sort(([a], [b]) => a - b);
  let [masked, done] = ["", 0];
  for (const [start, end] of spans) {
    if (start >= done) masked += text.slice(done, start) + MASK;
    done = Math.max(done, end);
  }
  return masked + text.slice(done);
}

/** Whether a text holds a token, a URL's password or a variable's value. `password: "123456"` is none of them. */
export function holdsKnownSecret(text: string, env: NodeJS.ProcessEnv = process.env): boolean {
  return [...shapesIn(text), ...variablesIn(text, env)].length > 0;
}

/** A copy of plain data with every string masked, except under the keys in `kept`. */
export function maskStrings<T>(value: T, kept: readonly string[] = [], env = process.env): T {
  if (typeof value === "string") return maskSecrets(value, env) as T;
  if (Array.isArray(value)) return value.map((each) => maskStrings(each, kept, env)) as T;
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, each]) => [key, kept.includes(key) ? each : maskStrings(each, kept, env)]),
  ) as T;
}

/** Whether `masked` could be `text` after masking, perhaps on a machine with other environment variables. */
export function isMaskOf(masked: string, text: string): boolean {
  const [first = "", ...middle] = masked.split(MASK);
  const last = middle.pop();
  if (last === undefined) return masked === text;
  let at = first.length;
  for (const part of middle) {
    const found = text.indexOf(part, at);
    if (found < 0) return false;
    at = found + part.length;
  }
  return text.startsWith(first) && text.slice(at).endsWith(last);
}

/** What kind of secret a line certainly holds, if any. `following` is the text after it. */
export function secretIn(line: string, following = ""): string | undefined {
  const header = line.includes("PRIVATE KEY") ? KEY_HEADER.exec(line) : null;
  // Code that merely names the header, to parse or detect keys, is followed by no key material.
  const body = header && `${line.slice(header.index + header[0].length)}\n${following}`.slice(0, 400);
  if (
    body &&
    /^(\\[rn]|[\s"'`+,]|[\w-]+: .*\n)*[A-Za-z0-9+/]{8}[A-Za-z0-9+/=]*(\\[rn]|["'`]|\.\.\.|\s*\n|\s*-----|$)/.test(body)
  )
    return "a private key";
  return WHOLE_TOKENS.find(([, shape]) => !PLACEHOLDER.test(shape.exec(line)?.[0] ?? "EXAMPLE"))?.[0];
}

function* shapesIn(text: string): Generator<Span> {
  for (const shape of SHAPES)
    for (const match of text.matchAll(shape))
      yield match.indices?.groups?.secret ?? [match.index, match.index + match[0].length];
}

/** `NAME=value`. After `NAME: `, `NAME = ` or `--name `, which prose and code use too, it must look like a secret. */
function* assignmentsIn(text: string): Generator<Span> {
  const names =
    /(?:pass(?:word|wd|phrase)?|pwd|secret|token|credentials?|key(?:_base)?|auth|pat)(?:_\d{1,3})?(?<=([\w-]{1,64}))(?:\\?["']?(=| = |: ?)|(?<=--[\w-]{1,62}) )(\\?["'])?/gi;
  for (let match = names.exec(text); match; match = names.exec(text)) {
    const [, name = "", separator, quote] = match;
    if (!isSecretName(name)) continue;
    const start = names.lastIndex;
    const value = quote ? quotedValue(text, start, quote) : bareValue(text, start, name);
    names.lastIndex += value.length;
    const isCode = !quote && (text[names.lastIndex] === "(" || (/^[A-Za-z_.]+$/.test(value) && isSecretName(value)));
    if (value.length < 3 || isCode || NO_SECRET.test(value)) continue;
    if (separator === "=" || looksSecret(name, value, Boolean(quote))) yield [start, names.lastIndex];
  }
}

/** Up to the closing quote. Without one nearby, up to any quote. */
function quotedValue(text: string, start: number, quote: string): string {
  const closed = quote.length === 1 && new RegExp(String.raw`(?:[^\n\\${quote}]|\\.){0,200}(?=${quote}(?!\w))`, "y");
  return (closed && matchAt(closed, text, start)) || matchAt(/[^\n"'\\]*/y, text, start);
}

/** A password may hold `&`, `,`, `;` or a bracket. They end the value only where another field, a word or a call follows. */
function bareValue(text: string, start: number, name: string): string {
  const word = /[^\s"'`\\&,;()\p{Cc}]*/uy;
  let end = start + matchAt(word, text, start).length;
  while (end > start) {
    const sign = matchAt(/(?!&&)[&,;)]{1,3}|\((?![^\n)]{0,200}\)|\s)/y, text, end);
    const next = sign && matchAt(word, text, end + sign.length);
    const isWord = /^[A-Za-z_.]+$/.test(next) && (name !== name.toUpperCase() || sign === "(");
    if (!/\w/.test(next) || isWord || /^[\w.-]+[=:]/.test(next)) break;
    end += sign.length + next.length;
  }
  return text.slice(start, end).replace(/(?<=[^.])\.$/, "");
}

function matchAt(sticky: RegExp, text: string, at: number): string {
  sticky.lastIndex = at;
  return sticky.exec(text)?.[0] ?? "";
}

/** It mixes letters and digits, and is no file name. A password may also be a number, or a long word in quotes. */
function looksSecret(name: string, value: string, isQuoted: boolean): boolean {
  if (!/^(?!.*\.[a-z]{1,4}(:\d+)*$)\S{6,}$/i.test(value)) return false;
  if (/\d/.test(value) && /[a-z]/i.test(value)) return true;
  if (!PASSWORD_NAME.test(name)) return false;
  // Such as "required" or "current-password".
  const isLabel = /^[\p{L}_.-]{0,11}$|password|secret|^[^ -~]+$/iu.test(value);
  return /^\d+$/.test(value) || (isQuoted && !isLabel);
}

function* variablesIn(text: string, env: NodeJS.ProcessEnv): Generator<Span> {
  for (const [name, given = ""] of Object.entries(env)) {
    const value = given.trim();
    if (value.length < SHORTEST_VALUE || !isSecretName(name)) continue;
    // A password such as `postgres` is also an ordinary word, and a path only says where the secret is.
    if (/^([a-z]{0,11}|(?![A-Za-z0-9/+]{40}$)[~.]{0,2}\/[\w./-]*)$/.test(value)) continue;
    for (const form of new Set([value, JSON.stringify(value).slice(1, -1), encodeURIComponent(value)]))
      for (let at = text.indexOf(form); at >= 0; at = text.indexOf(form, at + form.length))
        yield [at, at + form.length];
  }
}

function isSecretName(name: string): boolean {
  return SECRET_VARIABLE.test(name) || SECRET_NAME.test(name.replace(/-|(?<=[a-z])(?=[A-Z])/g, "_"));
}
