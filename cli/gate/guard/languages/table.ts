import { go } from "./go";
import { java } from "./java";
import { javascript } from "./javascript";
import type { Language } from "./language";
import { python } from "./python";
import { rust } from "./rust";

const LANGUAGES: readonly Language[] = [javascript, python, go, rust, java];

export function languageOf(path: string): Language | undefined {
  return LANGUAGES.find(({ files }) => files.test(path));
}
