import fs from "node:fs";
import path from "node:path";
import type { Markdown } from "../../system/markdown/markdown";
import { BULLET } from "../../system/markdown/parse";

const LISTS_GUIDES = /session|start|guide|reading|会话|启动|指南/; // "session", "start", "guide"
const SAYS_READ = /\b(read|load)\b|读|加载/i; // "read", "load"
/** The Chinese half is four ways to say "do not", followed by "read" or "load". */
const SAYS_NOT = /\b(never|not|don['’]t)\s+(read|load)\b|(不要|不得|禁止|勿)(阅?读|加载)/i;
const FILE = /`([^`]+\.md)`|\]\(<?([^)>#]+\.md)[^)]*\)|([^\s`"'()[\]<>*,;，。：、（）]+\.md)\b/gi;
const NO_FILE = /YYYY|[<{*]|:\/\//;

/** The Markdown files that an AGENTS.md says to read, or lists as guides. The paths are as written there. */
export function guidesListedIn(rules: Markdown): string[] {
  const { lines, sections } = rules.outline;
  const lists = sections.filter(({ key }) => LISTS_GUIDES.test(key));
  const names = lines
    .filter(({ text, start }) => {
      const isListed = BULLET.test(text) && lists.some((list) => list.start < start && start < list.end);
      return (isListed || SAYS_READ.test(text)) && !SAYS_NOT.test(text);
    })
    .flatMap(({ text }) => [...text.slice(0, 1000).matchAll(FILE)].flatMap((match) => match.slice(1).filter(Boolean)));
  return [...new Set(names)].filter((name) => !NO_FILE.test(name));
}

/** A guide is looked for in the member's folder, then at the team's root. */
export function findGuide(name: string, folder: string, root: string): string | undefined {
  return [folder, root].map((home) => path.resolve(home, name)).find(fs.existsSync);
}
