import fs from "node:fs";
import path from "node:path";
import { unlessMissing } from "../../system/errors";
import { listFolder } from "../../system/files";
import type { Relocate } from "./trees";

/** Path files, egg links, and the import hooks that setuptools, hatch and pdm put beside them. */
const POINTER = /\.(pth|egg-link)$|^_.*\.py$/;
/** A path as a line of its own, absolute or leading out of site-packages, or an absolute one as a Python string. */
const PATH_IN_TEXT = /^(?:\.\.)?\/[^\r\n]*|(?<=')\/[^'\r\n]*(?=')|(?<=")\/[^"\r\n]*(?=")/gm;

/** A part of an editable install, with the text or the link that would lead to the right tree. */
export type Pointer = { name: string; text: string } | { name: string; link: string };

/** What, in a site-packages folder, leads to another tree's code. */
export function strayPointers(site: string, relocate: Relocate): Pointer[] {
  const entries = unlessMissing(() => fs.readdirSync(site, { withFileTypes: true })) ?? [];
  return entries.flatMap((entry): Pointer | [] => {
    const { name } = entry;
    const file = path.join(site, name);
    const link = entry.isSymbolicLink() && relocate(file);
    if (link) return { name, link };
    if (!entry.isFile() || !POINTER.test(name)) return [];
    const before = fs.readFileSync(file, "utf8");
    const text = before.replace(PATH_IN_TEXT, (found) => relocate(path.resolve(site, found)) ?? found);
    return text === before ? [] : { name, text };
  });
}

export function sitesOf(venv: string): string[] {
  return listFolder(path.join(venv, "lib"))
    .map((version) => path.join(venv, "lib", version, "site-packages"))
    .filter((site) => fs.existsSync(site));
}
