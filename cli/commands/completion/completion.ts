import { Argument, type Command, Option } from "commander";
import { print } from "../output";
import { perform } from "../verb";

export function completion(program: Command): void {
  program
    .command("completion")
    .addArgument(new Argument("<shell>", "the shell to print it for").choices(Object.keys(SCRIPTS)))
    .description("print a script that makes Tab complete verbs, flags and ids")
    .addOption(new Option("--line <text>").hideHelp())
    .action(async (shell: string, { line }: { line?: string }, verb: Command) => {
      const script = SCRIPTS[shell];
      if (line === undefined) return perform(verb, () => ({ shell, script }), { text: () => [script] });
      const offers = (await import("./offers")).offersFor(program, line);
      print("stdout", offers.map(({ name, about }) => `${name}\t${about}\n`).join(""));
    });
}

/** Each script only passes the line up to the cursor to foreman, so it keeps working after an upgrade. */
const SCRIPTS: Record<string, string> = {
  bash: `_foreman() {
  local line=\${COMP_LINE:0:COMP_POINT} offer
  # bash replaces only what follows a : or = in the word.
  local word=\${line##*[[:space:]]}
  COMPREPLY=()
  while IFS=$'\\t' read -r offer _; do
    COMPREPLY+=("\${offer#"\${word%"$2"}"}")
  done < <(foreman completion bash --line "$line" 2>/dev/null)
}
complete -o default -F _foreman foreman`,

  zsh: `_foreman() {
  local offer about
  local -a offers
  foreman completion zsh --line "\${words[1,CURRENT-1]} $PREFIX" 2>/dev/null |
    while IFS=$'\\t' read -r offer about; do
      offers+=("\${offer//:/\\\\:}\${about:+:\${about//\\\\/}}")
    done
  _describe foreman offers || _files
}
compdef _foreman foreman`,

  fish: `function __foreman_offers
    set -l offers (foreman completion fish --line (commandline -cp | string collect) 2>/dev/null)
    set -q offers[1]; or set offers (__fish_complete_path (commandline -ct))
    string join \\n -- $offers
end
complete -c foreman -f -a '(__foreman_offers)'`,
};
