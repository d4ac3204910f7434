import fs from "node:fs";
import path from "node:path";
import { Failure, unlessMissing } from "../../system/errors";
import { readText, writeFile } from "../../system/files";

const END = "<!-- foreman:end -->";
const BEGIN = /^<!-- foreman:begin hosts=([a-z\d,-]+) before=(no-file|empty|newline|no-newline) -->$/;

/** How the file ended before the block was appended. It is kept in the marker, so that any clone can undo the install. */
type Before = "no-file" | "empty" | "newline" | "no-newline";

/** A file, split into the text before, inside and after foreman's block. */
interface Parts {
  head: string;
  hosts: string[];
  before: Before;
  eol: string;
  inside: string;
  tail: string;
}

/** The text with an up-to-date block that names `host`. `undefined` means a file that does not exist. */
export function withBlock(text: string | undefined, host: string, body: string, name: string): string {
  const parts = split(text ?? "", name) ?? partsForAppending(text);
  const inside = `\n${body.trim()}\n`.replace(/\r?\n/g, parts.eol);
  return join({ ...parts, inside, hosts: [...new Set([...parts.hosts, host])].sort() });
}

/** The text once `host` no longer needs the block. If it was the last host, the block is removed. */
export function withoutBlock(text: string | undefined, host: string, name: string): string | undefined {
  const parts = split(text ?? "", name);
  if (!parts?.hosts.includes(host)) return text;
  const hosts = parts.hosts.filter((other) => other !== host);
  if (hosts.length > 0) return join({ ...parts, hosts });
  const tail = parts.tail.replace(/^\r?\n/, "");
  const rest = withoutGap(parts, tail !== "") + tail;
  return rest === "" && parts.before === "no-file" ? undefined : rest;
}

function partsForAppending(text: string | undefined): Parts {
  const eol = text?.includes("\r\n") ? "\r\n" : "\n";
  const fresh = { hosts: [], eol, inside: "", tail: eol };
  if (!text) return { ...fresh, head: "", before: text === undefined ? "no-file" : "empty" };
  if (text.endsWith("\n")) return { ...fresh, head: text + eol, before: "newline" };
  return { ...fresh, head: text + eol + eol, before: "no-newline" };
}

/** Removes the line endings that `install` added, unless the user has written there or two lines would be joined. */
function withoutGap({ head, before, eol }: Parts, followed: boolean): string {
  if (before === "no-newline" && !followed && head.endsWith(eol + eol)) return head.slice(0, -2 * eol.length);
  const padded = before === "newline" || before === "no-newline";
  return padded && head.endsWith(`\n${eol}`) ? head.slice(0, -eol.length) : head;
}

function join({ head, hosts, before, inside, tail }: Parts): string {
  return `${head}<!-- foreman:begin hosts=${hosts.join(",")} before=${before} -->${inside}${END}${tail}`;
}

function split(text: string, name: string): Parts | undefined {
  const markers = [...text.matchAll(/^[ \t]*<!--\s*foreman:(?:begin|end)\b.*/gm)];
  const [begin, end] = markers;
  if (!begin) return undefined;
  const [, hosts, before] = BEGIN.exec(begin[0]) ?? [];
  if (!hosts || end?.[0] !== END || markers.length > 2) {
    const lines = markers.slice(0, 6).map(({ index }) => text.slice(0, index).split("\n").length);
    throw new Failure(
      "invalid",
      `The foreman markers in ${name} are damaged (line ${lines.join(", ")}). Nothing was changed.`,
      "Restore the file from git, or delete the block and its markers by hand. Then try again.",
    );
  }
  const inside = text.slice(begin.index + begin[0].length, end.index);
  return {
    head: text.slice(0, begin.index),
    hosts: hosts.split(","),
    before: before as Before,
    eol: inside.startsWith("\r\n") ? "\r\n" : "\n",
    inside,
    tail: text.slice(end.index + END.length),
  };
}

/**
 * Prepares an edit of an instructions file. Returns a function that writes it, or `undefined` if nothing changes.
 * To `edit`, `undefined` is a file that does not exist.
 */
export function planEdit(file: string, edit: (text?: string) => string | undefined): (() => void) | undefined {
  const target = followLinks(file);
  const old = readText(target, path.basename(file));
  const text = edit(old?.text);
  if (text === old?.text) return undefined;
  return () => (text === undefined ? fs.rmSync(target) : writeFile(target, { text, bom: old?.bom ?? false }));
}

/** Also follows a link whose target does not exist yet, which a plain write would replace. */
function followLinks(file: string): string {
  const real = unlessMissing(() => fs.realpathSync.native(file));
  if (real) return real;
  if (!unlessMissing(() => fs.lstatSync(file))) return file;
  return followLinks(path.resolve(path.dirname(file), fs.readlinkSync(file)));
}
