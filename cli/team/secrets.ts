import { Failure } from "../system/errors";
import { maskSecrets, secretIn } from "../system/secrets";
import { oneLine } from "../system/text";

const LABEL =
  "(?:pass(?:word|wd|phrase|code)|pwd|secret|token|(?:api|access|secret|private)[ _-]?key|密码|口令|密钥|令牌)";
const GIVEN = new RegExp(`(${LABEL})["'*]{0,3} ?([:=]|\\bis\\b:?|[是为]:?)[ *"'\`]{0,4}([!-~]+)( [a-z])?`, "gi");
/** Says where a secret is, and not what it is. */
const POINTER = /^([$<{[(~/]|\.\/|\.env|op:\/\/|https?:\/\/|process\.env|[A-Z]+(_[A-Z]+)+$|\*+$|1Password$)/;

/** Stricter than the guard, since a false alarm here costs only a rewording. The secret is never quoted. */
export function refuseSecrets(text: string): void {
  const line = oneLine(text.normalize("NFKC")).replace(/\p{Cf}/gu, "");
  const what =
    secretIn(text) ?? secretIn(line) ?? (maskSecrets(line) !== line || isGivenAway(line) ? "a password or a key" : "");
  if (!what) return;
  const remedy = "Say where it is kept instead, such as the name of an environment variable.";
  throw new Failure("refused", `That holds ${what}, and nothing was written.`, remedy);
}

function isGivenAway(line: string): boolean {
  return [...line.matchAll(GIVEN)].some(([, label = "", joint, given = "", goesOn]) => {
    const value = given.replace(/["'`.,;)]+$/, "");
    if (value.length < 4 || POINTER.test(value)) return false;
    const isPassword = /^(pass|pwd|密码|口令)/i.test(label);
    const isWord = /^[A-Za-z][a-z]*(-[a-z]+)?$/.test(value);
    // "The password is wrong" and "Password: never ask for it" are prose.
    if (isWord) return isPassword && !/^is$/i.test(joint ?? "") && !goesOn;
    return isPassword || value.length >= 8;
  });
}
