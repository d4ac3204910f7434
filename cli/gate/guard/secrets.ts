import path from "node:path";
import type { Finding } from "../../backlog/receipt";
import { type Change, type ChangedFile, MAX_FILE_BYTES } from "../change/change";

const TEMPLATE = /[._-](example|sample|template|tmpl|dist|defaults?|schema|d\.ts)$/i;
const SECRET_NAME =
  /^(\.env(\..+)?|.+\.env|id_(rsa|dsa|ecdsa|ed25519)|\.netrc|\.pypirc|\.git-credentials|.+\.(p12|pfx|jks|keystore))$/i;

/** For git grep. */
const PRIVATE_KEY_HEADER = "-----BEGIN [A-Z ]*PRIVATE KEY( BLOCK)?-----";

/** Only shapes that are secrets by their own look: a guess from a variable's name would cry wolf. */
const SECRET_TEXT: readonly [what: string, shape: RegExp][] = [
  ["an AWS access key", /\b(AKIA|ASIA)[A-Z2-7]{16}\b/],
  ["a GitHub token", /\b(gh[pousr]_[A-Za-z0-9]{36,255}|github_pat_\w{60,255})\b/],
  ["a GitLab token", /\bglpat-[\w-]{20,64}/],
  ["an Anthropic key", /\bsk-ant-[a-z]{3,5}\d\d-[\w-]{40,200}/],
  ["an OpenAI key", /\bsk-((proj|svcacct|admin)-[\w-]{40,250}|[A-Za-z0-9]{48}\b)/],
  ["a Google API key", /\bAIza[\w-]{35}(?![\w-])/],
  ["a Slack token", /\bxox[abprs]-\d{8,14}-[\w-]{16,120}/],
  ["a Stripe key", /\b[sr]k_live_[A-Za-z0-9]{20,120}/],
  ["an npm token", /\bnpm_[A-Za-z0-9]{36}\b/],
];
const PLACEHOLDER = /EXAMPLE|(.)\1{11}/i;

/** Findings that nothing but an exemption lets by. */
export const NEVER_COMMITTED = ["secret", "huge-file"];

export function isSecretName(file: string): boolean {
  const name = path.posix.basename(file);
  return SECRET_NAME.test(name) && !TEMPLATE.test(name);
}

/** What kind of secret a line holds, if any. `following` is the text after it. */
export function secretIn(line: string, following = ""): string | undefined {
  const header = line.includes("PRIVATE KEY") ? new RegExp(PRIVATE_KEY_HEADER).exec(line) : null;
  // Code that merely names the header, to parse or detect keys, is followed by no key material.
  const body = header && `${line.slice(header.index + header[0].length)}\n${following}`.slice(0, 400);
  if (
    body &&
    /^(\\[rn]|[\s"'`+,]|[\w-]+: .*\n)*[A-Za-z0-9+/]{8}[A-Za-z0-9+/=]*(\\[rn]|["'`]|\.\.\.|\s*\n|\s*-----|$)/.test(body)
  )
    return "a private key";
  return SECRET_TEXT.find(([, shape]) => !PLACEHOLDER.test(shape.exec(line)?.[0] ?? "EXAMPLE"))?.[0];
}

export function secretsAndHugeFiles(change: Change): Finding[] {
  return change.files.flatMap((file): Finding[] => {
    if (!file.after) return [];
    const at = { severity: "block", path: file.path } as const;
    if (file.after.size > MAX_FILE_BYTES) {
      if ((file.before?.size ?? 0) > MAX_FILE_BYTES) return [];
      const size = (file.after.size / 1024 / 1024).toFixed(1);
      return [{ kind: "huge-file", ...at, message: `is ${size} MB, over the limit of 5 MB` }];
    }
    if (isSecretName(file.path) && !isSecretName(file.before?.path ?? "")) {
      return [{ kind: "secret", ...at, message: "is a file of secrets, by its name" }];
    }
    const found = firstSecret(change, file);
    return found ? [{ kind: "secret", ...at, line: found.line, message: `holds a secret: ${found.what}` }] : [];
  });
}

function firstSecret(change: Change, file: ChangedFile): { line: number; what: string } | undefined {
  const lines = change.text(file.after)?.split("\n") ?? [];
  for (const { number, text } of change.addedLines(file)) {
    const what = secretIn(text, text.includes("PRIVATE KEY") ? lines.slice(number, number + 5).join("\n") : "");
    if (what) return { line: number, what };
  }
  return undefined;
}
