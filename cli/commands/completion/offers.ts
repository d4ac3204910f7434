import os from "node:os";
import { type Argument, type Command, Option } from "commander";
import { type Name, type NameKind, namesOf } from "../../overview/names";
import { brief, plain } from "../../system/text";
import { openSession } from "../verb";
import { type Position, positionIn } from "./line";

/** The kind of name that a flag or an argument takes. A key with a verb has priority. `null` means a new name. */
const KINDS: Record<string, NameKind | null> = {
  id: "feature",
  "--feature": "feature",
  "--depends": "feature",
  "--drop-depends": "feature",
  "--split": "feature",
  "add id": null,
  task: "task",
  robot: "robot",
  "project/name": "workstream",
  "--stream": "workstream",
  "new project/name": null,
  key: "setting",
  host: "host",
  "playbook name": "playbook",
};

/** Names come from files that anyone may have written, so only those with no shell characters are offered. */
const SHELL_SAFE = /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_./:+,-]{0,200}$/u;

/** The possible completions of the last word of a command line. */
export function offersFor(program: Command, line: string): Name[] {
  const position = positionIn(program, line);
  return candidates(position)
    .map(({ name, about = "" }) => ({ name: position.flagPrefix + name, about: brief(plain(about), 70) }))
    .filter(({ name }) => name.startsWith(position.word));
}

function candidates({ command, slot, word, canBeFlag, folder }: Position): Name[] {
  const helper = command.createHelp();
  if (canBeFlag && word.startsWith("-")) {
    const flags = [...helper.visibleOptions(command), ...helper.visibleGlobalOptions(command)];
    return flags.map(({ long, short, description }) => ({ name: long ?? short ?? "", about: description }));
  }
  if (slot?.argChoices) return slot.argChoices.map((name) => ({ name }));
  if (!slot) {
    const verbs = canBeFlag ? helper.visibleCommands(command) : [];
    return verbs.map((verb) => ({ name: verb.name(), about: helper.subcommandDescription(verb) }));
  }
  const kind = kindOf(command, slot);
  if (!kind) return [];
  const session = openSession({ C: folder?.replace(/^~(?=\/|$)/, os.homedir) });
  return namesOf(kind, session).filter(({ name }) => SHELL_SAFE.test(name));
}

function kindOf(command: Command, slot: Option | Argument): NameKind | null | undefined {
  const name = slot instanceof Option ? (slot.long ?? "") : slot.name();
  const own = `${command.name()} ${name}`;
  return KINDS[own in KINDS ? own : name];
}
