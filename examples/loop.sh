#!/bin/sh
# The smallest honest loop: the agent builds, and `foreman done` decides. `foreman run` adds parking, waiting and more.
#   MAX_TURNS=20 sh loop.sh codex exec --sandbox workspace-write -
# The arguments are the agent, which gets its prompt on stdin. Exit 0: all verified. 4: work remains.
set -u
[ $# -gt 0 ] || { echo "Usage: loop.sh AGENT [ARGUMENT...]" >&2; exit 2; }
max=${MAX_TURNS:-20}
case $max in *[!0-9]*) echo "MAX_TURNS must be a whole number." >&2; exit 2 ;; esac

field() { node -p "JSON.parse(fs.readFileSync(0, 'utf8')).feature?.$1 ?? ''"; }

turns=0
while :; do
  # A refused feature stays claimed, so it comes back here with its refusal.
  task=$(foreman next --json) || { code=$?; printf '%s\n' "$task" >&2; exit "$code"; }
  id=$(printf '%s' "$task" | field id) || exit 3
  # A status can be edited by hand; `verify` asks for the receipts.
  [ -n "$id" ] || exec foreman verify

  [ "$turns" -lt "$max" ] || { echo "Stopped after $turns turns." >&2; exit 4; }
  turns=$((turns + 1))
  printf '%s\n\n%s\n' "Build this feature with its tests, and mend any lastRefusal. Do not commit or edit ai/." "$task" |
    FOREMAN_ROLE=implementer FOREMAN_FEATURE=$id "$@"

  case $(foreman show --json -- "$id" | field status) in blocked | failed) continue ;; esac
  # 1 is a refusal, which the agent can mend. Anything higher needs a person.
  foreman "done" -- "$id" || { code=$?; [ "$code" -eq 1 ] || exit "$code"; }
done
