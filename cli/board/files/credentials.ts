import fs from "node:fs";
import path from "node:path";
import { PROJECTS } from "../../project/layouts/ocws";
import { unlessMissing } from "../../system/errors";
import { unwrap } from "../../system/markdown/parse";
import { isUnset } from "../../system/markdown/values";
import { projectsIn } from "./place";

/** An OCWS project keeps its servers' addresses and credentials in this file. */
const CREDENTIALS_FILE = "infra.md";
/** The Chinese words mean "password", "passphrase" and "secret key". */
const SECRET_LABEL = /pass|pwd|secret|token|key|密码|口令|密钥/i;
/** A label such as "key file", whose value only says where a secret is. The Chinese word means "path". */
const LOCATION_LABEL = /(path|file|name|url|路径)\W*$/i;
const PASSWORD_IN_URL = /:\/\/[^\s:@/]+:([^\s@]+)@/;

/** The texts that must not be copied or shown, from all projects of a board. */
export function credentialsOn(root: string): string[] {
  return projectsIn(root).flatMap((project) => secretsIn(path.join(root, PROJECTS, project, CREDENTIALS_FILE)));
}

/**
 * The texts that must not leak from a credentials file: its whole content, and each password, token or key in it. A
 * short value such as "admin" also occurs in ordinary text, so its whole line ("password: admin") is returned in its
 * place.
 */
function secretsIn(file: string): string[] {
  const text = unlessMissing(() => fs.readFileSync(file, "utf8"))?.trim() ?? "";
  const credentials = text.split(/[\r\n]+/).flatMap((line) => {
    const [, label = "", given = ""] = /^([^=:：]*)[=:：](.*)$/.exec(line) ?? [];
    const isLabelled = SECRET_LABEL.test(label) && !LOCATION_LABEL.test(label);
    const value = PASSWORD_IN_URL.exec(line)?.[1] ?? (isLabelled ? unwrap(given.trim()) : "");
    if (isUnset(value)) return [];
    const mayBeCommonWord = value.length < 6 || /^([a-z]{1,11}|\d{1,7})$/i.test(value);
    return mayBeCommonWord ? line.trim() : value;
  });
  return /[\r\n]/.test(text) ? [text, ...credentials] : credentials;
}
