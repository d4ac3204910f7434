import path from "node:path";
import { secretIn } from "../../system/secrets";
import type { Finding } from "../../tasks/receipt";
import { type Change, type ChangedFile, MAX_FILE_BYTES } from "../change/change";

const TEMPLATE = /[._-](example|sample|template|tmpl|dist|defaults?|schema|d\.ts)$/i;
const SECRET_NAME =
  /^(\.env(\..+)?|.+\.env|id_(rsa|dsa|ecdsa|ed25519)|\.netrc|\.pypirc|\.git-credentials|.+\.(p12|pfx|jks|keystore))$/i;

/** Findings that block even with an explanation or an approval. Only an exemption allows them. */
export const NEVER_COMMITTED = ["secret", "huge-file"];

export function isSecretName(file: string): boolean {
  const name = path.posix.basename(file);
  return SECRET_NAME.test(name) && !TEMPLATE.test(name);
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
