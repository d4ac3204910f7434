import { claude } from "./claude";
import { codex } from "./codex";
import { gemini } from "./gemini";
import type { BuiltIn } from "./provider";

/** Each key is both the agent's name and its program. */
export const BUILT_INS: ReadonlyMap<string, BuiltIn> = new Map(Object.entries({ codex, gemini, claude }));
