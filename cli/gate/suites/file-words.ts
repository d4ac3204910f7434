import { quotedParts, tokenize } from "../../system/shell";
import { shellWord } from "../../system/text";

/** No shell gives these characters a meaning, inside quotes or outside. */
const PLAIN_NAME = /^[\p{L}\p{M}\p{N}_@%+=:,./-]+$/u;
/**
 * Also spaces, and the brackets and `$id` of web frameworks' routes. These need quotes, but start no command even if
 * the program hands its arguments to a second shell, as `ssh` does.
 */
const QUOTABLE_NAME = /^(?:[\p{L}\p{M}\p{N}_@%+=:,./ ()[\]-]|\$(?=[A-Za-z.]))+$/u;
/** `{files}` where a shell expects a program. After `NAME=`, the second file would be one. */
const AS_PROGRAM =
  /(?:^|[;&|(`\n]|(?:sh +-\w*c|\beval) +["']?)\s*(?:(?:\w+=\S*|env|exec|time|then|do|else|[{!])\s+)*(?:\w+=[^\s"']*|["'])?\{files\}/;

/** File names as arguments at the end of a command. `undefined` where a name could run as a command. */
export function fileWords(files: readonly string[], platform = process.platform): string | undefined {
  if (!files.every((file) => QUOTABLE_NAME.test(file))) return undefined;
  // Both sh and cmd.exe read double quotes, but sh expands a `$` in them.
  const quote = (file: string): string => (platform === "win32" && !file.includes("$") ? `"${file}"` : shellWord(file));
  return files
    .map((file) => file.replace(/^-/, "./-"))
    .map((file) => (PLAIN_NAME.test(file) ? file : quote(file)))
    .join(" ");
}

/** Why these names cannot safely stand for `{files}` in a command, with the remedy. `undefined` where they can. */
export function whyUnsafe(template: string, files: readonly string[]): string | undefined {
  if (AS_PROGRAM.test(template))
    return 'its {files} stands where a program is expected. Put it after the program, or write NAME="{files}"';
  const odd = files.find((file) => !QUOTABLE_NAME.test(file));
  if (odd !== undefined) return `a shell could run part of the name ${JSON.stringify(odd)}. Rename that file`;
  const quoted = files.find((file) => !PLAIN_NAME.test(file));
  if (quoted === undefined || isBare(template)) return undefined;
  return `the name ${JSON.stringify(quoted)} needs quotes of its own. Write {files} outside all quotes, as in sh -c 'jest "$@"' sh {files}`;
}

/** Whether each `{files}` is outside all quotes, so that foreman can quote the names. False if that is not certain. */
function isBare(template: string): boolean {
  if (template.includes("\\{files}")) return false;
  return tokenize(template).every(({ kind, text }) => {
    const quoted = quotedParts(text);
    const unquoted = quoted.reduce((rest, part) => rest.replace(part, "x"), text);
    const isUnclear = (part: string): boolean => part.includes("{files}") || /^".*(`|\$\(|\\)/s.test(part);
    return kind !== "quote" && !/`|<<|\beval\b/.test(unquoted) && !quoted.some(isUnclear);
  });
}
