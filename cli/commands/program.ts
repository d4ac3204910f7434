import { Command } from "commander";
import { version } from "../../package.json";
import { add } from "./add";
import { agents } from "./agents";
import { analyze } from "./analyze";
import { approve } from "./approve";
import { assign } from "./assign";
import { check } from "./check";
import { config } from "./config";
import { context } from "./context";
import { doctor } from "./doctor";
import { done } from "./done";
import { edit } from "./edit";
import { guard } from "./guard";
import { hook } from "./hook";
import { impact } from "./impact";
import { importList } from "./import";
import { init } from "./init";
import { install, uninstall } from "./install";
import { acceptLegacyFlags } from "./legacy";
import { list } from "./list";
import { log } from "./log";
import { block, deprecate, fail, reopen } from "./move";
import { next } from "./next";
import { note } from "./note";
import { turnToBoard } from "./ocws/verbs";
import { plan } from "./plan";
import { playbook } from "./playbook";
import { project } from "./project";
import { release } from "./release";
import { run } from "./run";
import { scan } from "./scan";
import { show } from "./show";
import { status } from "./status";
import { stream } from "./stream";
import { submit } from "./submit";
import { tdd } from "./tdd";
import { team } from "./team";
import { verify } from "./verify";

/** Each verb loads its operation only when it runs, so that start-up costs the same however many there are. */
const GROUPS: Record<string, ((program: Command) => void)[]> = {
  "Every day:": [next, note, check, done, run, status],
  "When it cannot be finished:": [block, fail, release],
  "Edit the list:": [add, edit, deprecate, reopen],
  "Look:": [list, show, log, context, playbook, impact],
  "Hold to account:": [approve, verify, guard, doctor],
  "With others:": [project, stream, team, assign, submit],
  "Set up:": [init, importList, scan, plan, analyze, agents, config, tdd, install, uninstall],
};

const FOOTER = `
Start:
  foreman init "A shop"
  foreman add cart.total "Add up the cart" --accept "An empty cart costs 0"
  foreman next        # then build it
  foreman done

Exit codes: 0 done, 1 refused, 2 bad usage or file, 3 could not verify, 4 nothing can be handed out.`;

export function createProgram(): Command {
  const program = new Command("foreman")
    .description("A memory in plain files for long-running agents, and a gate that they cannot talk their way past.")
    .version(version)
    .option("--json", "print JSON and nothing else")
    .option("-C <dir>", "run as if started in that folder")
    .option("--as <name>", "hold claims under this name, not the working tree's (or FOREMAN_AGENT)")
    .hook("preAction", turnToBoard)
    .exitOverride()
    .configureOutput({ writeErr: () => {} })
    .configureHelp({ showGlobalOptions: true })
    .addHelpText("after", FOOTER);
  for (const [heading, verbs] of Object.entries(GROUPS)) {
    program.commandsGroup(heading);
    for (const register of verbs) register(program);
  }
  hook(program);
  acceptLegacyFlags(program);
  return program.helpCommand("help [verb]", "show a verb's flags");
}
