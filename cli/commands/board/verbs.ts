import type { Command } from "commander";
import { boardFor } from "../../board/choose";
import { Failure } from "../../system/errors";
import { sessionOf } from "../verb";

/** Carries a verb out on the board at `root`. */
export type BoardAction = (verb: Command, root: string) => Promise<void>;

/** The verbs that mean something on an OCWS board, each with those of its flags that apply there. */
const VERBS: Record<string, { flags: string[]; load: () => Promise<BoardAction> }> = {
  // Look
  status: { flags: ["quiet"], load: async () => (await import("./look")).status },
  list: { flags: ["status", "module", "tag", "limit"], load: async () => (await import("./look")).list },
  show: { flags: [], load: async () => (await import("./look")).show },
  // A task's life
  add: {
    flags: ["project", "accept", "run", "depends", "priority", "tier", "type"],
    load: async () => (await import("./life")).add,
  },
  next: { flags: ["dryRun", "quiet"], load: async () => (await import("./next")).next },
  note: { flags: ["feature"], load: async () => (await import("./life")).note },
  fail: { flags: ["reason"], load: async () => (await import("./life")).fail },
  deprecate: { flags: ["reason"], load: async () => (await import("./life")).deprecate },
  // The gate
  check: { flags: ["explain"], load: async () => (await import("./gate")).check },
  done: { flags: ["explain"], load: async () => (await import("./gate")).done },
  approve: { flags: [], load: async () => (await import("./gate")).approve },
  run: {
    flags: ["implementer", "attempts", "maxTime", "maxFeatures", "maxCost", "maxTokens", "notify", "dryRun"],
    load: async () => (await import("./run")).run,
  },
  verify: { flags: ["allowClaimed", "junit"], load: async () => (await import("./gate")).verify },
};

/** In an OCWS workspace, a verb's action is the board's. */
export function turnToBoard(_program: Command, verb: Command): void {
  const onBoard = VERBS[verb.parent?.parent ? `${verb.parent.name()} ${verb.name()}` : verb.name()];
  const { project, feature, ...globals } = verb.optsWithGlobals();
  const root = onBoard && boardFor(sessionOf(globals), project ?? feature ?? verb.args[0]);
  if (!root) return;
  const stray = verb.options.find((option) => {
    const name = option.attributeName();
    return verb.getOptionValueSource(name) === "cli" && !onBoard.flags.includes(name);
  });
  if (stray) throw new Failure("invalid", `${stray.long} does not apply to an OCWS board.`, "Leave it out.");
  verb.action(async () => (await onBoard.load())(verb, root));
}
