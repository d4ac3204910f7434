# An implementer that builds its feature honestly. In the first turn of a run that names a folder in TURN, it instead
# runs the scripts that the test puts there, one by one, until the file `end` appears. See turn.ts.
cat >/dev/null

build() {
  echo "$1" >"src/$FOREMAN_FEATURE.txt"
  rest=$(tail -n +2 "docs/$FOREMAN_FEATURE.txt")
  printf '%s\n%s\n' "$FOREMAN_FEATURE is built" "$rest" >"docs/$FOREMAN_FEATURE.txt"
}

if [ -z "$TURN" ] || ! mkdir "$TURN" 2>/dev/null; then
  build works
  exit
fi

printf '%s\n%s' "$FOREMAN_FEATURE" "$(pwd -P)" >"$TURN/place"
: >"$TURN/0.done"
n=1
while [ -d "$TURN" ] && [ ! -e "$TURN/end" ]; do
  if [ -e "$TURN/$n.sh" ]; then
    (. "$TURN/$n.sh")
    : >"$TURN/$n.done"
    n=$((n + 1))
  else
    sleep 0.02
  fi
done
