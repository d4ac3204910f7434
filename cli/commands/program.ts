import { Command } from "commander";
import { version } from "../../package.json";
import { helpJson, helpText } from "./help/help";
import { acceptLegacyFlags } from "./legacy";
import { maskInput } from "./mask-input";

type Register = (program: Command) => void;

/** Only the verb that is called gets loaded, so that start-up costs the same however many there are. */
const GROUPS: Record<string, Record<string, () => Promise<Register>>> = {
  "Every day:": {
    next: async () => (await import("./next")).next,
    note: async () => (await import("./note")).note,
    check: async () => (await import("./check")).check,
    done: async () => (await import("./done")).done,
    status: async () => (await import("./status")).status,
  },
  "Unattended:": { run: async () => (await import("./run")).run },
  "When it cannot be finished:": {
    block: async () => (await import("./move")).block,
    fail: async () => (await import("./move")).fail,
    release: async () => (await import("./move")).release,
  },
  "Edit the list:": {
    add: async () => (await import("./add")).add,
    edit: async () => (await import("./add")).edit,
    deprecate: async () => (await import("./move")).deprecate,
    reopen: async () => (await import("./move")).reopen,
  },
  "Look:": {
    list: async () => (await import("./list")).list,
    show: async () => (await import("./show")).show,
    log: async () => (await import("./log")).log,
    context: async () => (await import("./context")).context,
    playbook: async () => (await import("./context")).playbook,
    impact: async () => (await import("./impact")).impact,
    report: async () => (await import("./report")).report,
  },
  "Check the work:": {
    approve: async () => (await import("./approve")).approve,
    verify: async () => (await import("./verify")).verify,
    guard: async () => (await import("./guard")).guard,
    doctor: async () => (await import("./doctor")).doctor,
  },
  "With others:": {
    project: async () => (await import("./project")).project,
    stream: async () => (await import("./stream")).stream,
    team: async () => (await import("./team")).team,
    remember: async () => (await import("./remember")).remember,
    assign: async () => (await import("./board")).assign,
    submit: async () => (await import("./board")).submit,
  },
  "Set up:": {
    init: async () => (await import("./init")).init,
    import: async () => (await import("./import")).importList,
    scan: async () => (await import("./scan")).scan,
    plan: async () => (await import("./plan")).plan,
    analyze: async () => (await import("./plan")).analyze,
    agents: async () => (await import("./agents")).agents,
    config: async () => (await import("./config")).config,
    tdd: async () => (await import("./config")).tdd,
    install: async () => (await import("./install")).install,
    uninstall: async () => (await import("./install")).uninstall,
    completion: async () => (await import("./completion/completion")).completion,
  },
  "For hosts:": { hook: async () => (await import("./hook")).hook },
};

export async function createProgram(args: readonly string[]): Promise<Command> {
  const program = new Command("foreman")
    .description("A memory in plain files for long-running agents, and a gate that they cannot talk their way past.")
    .version(version)
    .option("--json", "print JSON and nothing else")
    .option("-C <dir>", "run as if started in that folder")
    .option("--as <name>", "hold claims under this name (or FOREMAN_AGENT)")
    .hook("preAction", maskInput)
    .exitOverride()
    .configureOutput({ writeErr: () => {} })
    .configureHelp({
      showGlobalOptions: true,
      subcommandTerm: (verb) => verb.name(),
      formatHelp: (command, helper) => (args.includes("--json") ? helpJson : helpText)(command, helper),
    });
  const called = verbIn(args);
  for (const [heading, verbs] of Object.entries(GROUPS)) {
    program.commandsGroup(heading);
    for (const [name, load] of Object.entries(verbs)) if ((called ?? name) === name) (await load())(program);
  }
  acceptLegacyFlags(program);
  return program.commandsGroup("Set up:").helpCommand("help [verb]", "show a verb's flags and examples");
}

/** The verb that is called. With `undefined`, all verbs are loaded: help, completion and "did you mean" need them. */
function verbIn([first = "", ...rest]: readonly string[]): string | undefined {
  if (first === "completion") return undefined;
  if (first === "--json") return verbIn(rest);
  if (first === "-C" || first === "--as") return verbIn(rest.slice(1));
  return Object.values(GROUPS).some((verbs) => Object.hasOwn(verbs, first)) ? first : undefined;
}
