import { type Argument, type Command, Help, type Option } from "commander";
import { examplesOf, START } from "./examples";

const FOOTER = [
  "`foreman <verb> --help` has a verb's flags and examples.",
  "Exit codes: 0 done, 1 refused, 2 bad usage or file, 3 could not verify,",
  "4 nothing can be handed out.",
  "",
];

export function helpText(command: Command, helper: Help): string {
  if (!command.parent) return overview(command, helper);
  const usage = Help.prototype.formatHelp.call(helper, command, helper);
  return [usage, ...helper.formatItemList("Examples:", examples(command).map(indent), helper)].join("\n");
}

export function helpJson(command: Command, helper: Help): string {
  const globalOptions = helper.visibleGlobalOptions(command).map(describeOption);
  return `${JSON.stringify({ version: 1, ...describe(command, helper), globalOptions }, null, 2)}\n`;
}

/** The verbs come before the flags, since they are what a newcomer looks for. */
function overview(program: Command, helper: Help): string {
  const verbs = helper.visibleCommands(program);
  const verbWidth = helper.longestSubcommandTermLength(program, helper);
  const flagWidth = helper.longestOptionTermLength(program, helper);
  const verbLine = (verb: Command): string =>
    helper.formatItem(verb.name(), verbWidth, helper.subcommandDescription(verb), helper);
  const flagLine = (flag: Option): string => helper.formatItem(flag.flags, flagWidth, flag.description, helper);
  const groups = helper.groupItems([...program.commands], verbs, (verb) => verb.helpGroup());
  return [
    "Usage: foreman <verb> [options]",
    "",
    helper.boxWrap(program.description(), helper.helpWidth ?? 80),
    "",
    ...[...groups].flatMap(([heading, members]) => helper.formatItemList(heading, members.map(verbLine), helper)),
    ...helper.formatItemList("Options:", helper.visibleOptions(program).map(flagLine), helper),
    ...helper.formatItemList("Examples:", examples(program).map(indent), helper),
    ...FOOTER,
  ].join("\n");
}

function describe(command: Command, helper: Help): object {
  return {
    name: command.name(),
    group: command.helpGroup().replace(/:$/, "") || null,
    description: command.description(),
    arguments: command.registeredArguments.map(describeArgument),
    options: helper.visibleOptions(command).map(describeOption),
    examples: examples(command),
    verbs: helper.visibleCommands(command).map((verb) => describe(verb, helper)),
  };
}

function describeArgument(argument: Argument): object {
  const { required, variadic, argChoices } = argument;
  return { name: argument.name(), required, variadic, choices: argChoices ?? null };
}

function describeOption({ flags, description, mandatory, argChoices, defaultValue }: Option): object {
  return { flags, description, required: mandatory, choices: argChoices ?? null, default: defaultValue ?? null };
}

function examples(command: Command): string[] {
  return command.parent ? examplesOf(fullName(command)) : START;
}

function fullName(command: Command): string {
  return command.parent ? `${fullName(command.parent)} ${command.name()}` : command.name();
}

function indent(line: string): string {
  return `  ${line}`;
}
