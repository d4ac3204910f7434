import type { Command } from "commander";
import { performRun } from "../run";

export function run(verb: Command, root: string): Promise<void> {
  return performRun(verb, async (...given) => (await import("../../loop/board/run")).runBoard(root, ...given));
}
