import { Failure } from "../system/errors";
import { brief } from "../system/text";

const NAME = /^[\p{L}\p{N}]([\p{L}\p{M}\p{N}._-]{0,62}[\p{L}\p{M}\p{N}_-])?$/u;
/** The layout's own folders, and what Windows cannot hold. */
const RESERVED = /^(archived?|.*workstreams|node_modules|con|prn|aux|nul|com\d|lpt\d)$/i;

/** A name that is one plain folder on every system. */
export function requireFolderName(name: string): void {
  if (RESERVED.test(name)) throw new Failure("invalid", `"${name}" is a reserved name.`, "Choose another.");
  if (NAME.test(name)) return;
  throw new Failure(
    "invalid",
    `"${brief(name, 80)}" cannot be a folder's name here.`,
    "Use up to 64 letters, digits, dots, dashes and underscores, starting with a letter or a digit.",
  );
}
