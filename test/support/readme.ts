import fs from "node:fs";
import path from "node:path";
import { ROOT } from "./sandbox";

/** The code blocks of a page, each with its `language` and its `text`. */
export function blocksOf(page) {
  const text = fs.readFileSync(path.join(ROOT, page), "utf8");
  return [...text.matchAll(/^```(\w*)\n(.*?)^```/gms)].map(([, language, text]) => ({ language, text }));
}

/** The README's command line that starts with these words, with the repository's address filled in. */
export function readmeLine(start, url) {
  const lines = blocksOf("README.md").flatMap(({ text }) => text.split("\n"));
  const line = lines.find((each) => each.startsWith(start));
  if (!line) throw new Error(`The README has no line that starts with "${start}"`);
  return line.replace("<url of this repository>", url);
}
