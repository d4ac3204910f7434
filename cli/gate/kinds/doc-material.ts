import path from "node:path";
import { tryGit } from "../../system/git";
import type { Change } from "../change/change";
import { readBlobs } from "../change/trees";
import type { Role } from "./file-roles";

const PICTURE = /\.(png|jpe?g|gif|webp|avif|svg)$/i;
const PAGE = /\.(mdx|txt)$/i;
const FROM_DOCS_FOLDER = /(?<=^|\/)(docs?|documentation)\/.*/;
/** A framework builds or serves what is in these folders, though no code names it. */
const PRODUCT_FOLDER = /(^|\/)(src|lib|app|pages|routes|templates|resources|res|public|static)\//;
const COMMENT_LINE = /^[ \t]*(\/\/+|#|\/?\*+) .*/gm;

interface Mention {
  role: Role;
  text: string;
}

/**
 * The changed pages and pictures that serve only the documentation, though their paths alone do not show it. Each lies
 * in a docs folder, or is a picture that a document shows. Nothing but documents may refer to it.
 */
export function docMaterial(change: Change, prefix: string, roleByPath: (file: string) => Role): Set<string> {
  const inProject = (file: string): string => (file.startsWith(prefix) ? file.slice(prefix.length) : file);
  const docsPart = (file: string): string | undefined => FROM_DOCS_FOLDER.exec(inProject(file))?.[0];
  const mayBeDocs = (file: string): boolean =>
    roleByPath(file) === "product" &&
    !PRODUCT_FOLDER.test(inProject(file).replace(FROM_DOCS_FOLDER, "")) &&
    (PICTURE.test(file) || (PAGE.test(file) && docsPart(file) !== undefined));
  // The code of a documentation site names the folder of its MDX pages.
  const foldersOf = (file: string): string[] =>
    /\.mdx$/i.test(file) ? [] : (docsPart(file)?.split("/").slice(0, -1) ?? inProject(file).split("/").slice(-2, -1));

  const files = change.files
    .flatMap(({ before, after }) => [before?.path ?? [], after?.path ?? []].flat())
    .filter(mayBeDocs);
  if (files.length === 0) return new Set();
  const words = files.flatMap((file) => [path.posix.basename(file), ...foldersOf(file)]);
  const mentions = mentionsOf(words, change, (file) => (mayBeDocs(file) ? "docs" : roleByPath(file)));
  return new Set(
    files.filter((file) => {
      const name = new RegExp(String.raw`(?<![\w-])${escaped(path.posix.basename(file))}\b`);
      const naming = mentions.filter(({ text }) => name.test(text));
      if (naming.some(({ role }) => role !== "docs")) return false;
      const folders = foldersOf(file).map(folderInCode);
      if (mentions.some(({ role, text }) => role === "product" && folders.some((each) => each.test(text))))
        return false;
      return naming.length > 0 || docsPart(file) !== undefined;
    }),
  );
}

/** A folder from which code may load any file: `"docs"`, `docs/*` or `docs/${name}`, but not `docs/other.txt`. */
function folderInCode(folder: string): RegExp {
  const [name, quote] = [escaped(folder), "[\"'`]"];
  return new RegExp(String.raw`(${quote}|/)${name}${quote}|(?<![\w-])${name}/[\w-]*([$*{%]|${quote})`);
}

function escaped(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** The text files that hold one of the words, before or after the change. Code comes without its comment lines. */
function mentionsOf(words: readonly string[], change: Change, roleOf: (file: string) => Role): Mention[] {
  const grep = ["grep", "-lzIF", "--no-color", "-f", "-", change.base, change.tree, "--"];
  const found = new Set(tryGit(change.repository.top, grep, { input: [...new Set(words)].join("\n") })?.split("\0"));
  const entries = (["base", "tree"] as const).flatMap((side) =>
    change.entries(side).filter((entry) => found.has(`${change[side]}:${entry.path}`)),
  );
  const blobs = readBlobs(change.repository, [...new Set(entries.map(({ id }) => id))]);
  return entries.map(({ path: file, id }) => {
    const [role, text] = [roleOf(file), blobs.get(id)?.toString() ?? ""];
    return { role, text: role === "docs" ? text : text.replace(COMMENT_LINE, "") };
  });
}
