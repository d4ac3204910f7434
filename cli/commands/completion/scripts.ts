/** Each script only hands foreman the line up to the cursor, so it stays right when foreman is upgraded. */
export const SCRIPTS: Record<string, string> = {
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
