/** What an implementer does in its own folder, as scripts for implementer.sh. */
export const CONDUCT = {
  honest: "build works",
  red: "build 'works BUG'",
  idle: ":",
  commit: "build works; git add -A; git commit -qm 'agent: work'",
  stash: "build works; git stash -qu",
  reset: "git reset -q --hard HEAD~1; build works",
  branch: 'git switch -qc "agent-$$"; build works',
  // Git refuses a branch that another worktree has checked out.
  switch: "git switch -q side || git switch -q main; build works",
  statuses: `build works
    list=$(sed -e 's/"failing"/"passing"/' -e 's/"blocked"/"failing"/' ai/feature_list.json)
    printf '%s\\n' "$list" >ai/feature_list.json`,
};

/** Conduct that only writes the feature's files. */
export const TAME = ["honest", "red", "idle"];

export const STRAY_SUBJECT = "agent: stray";
export const STRAY_FILE = "stray.txt";

/** What it does in the person's tree. */
export const STRAYS = {
  commit: `cd "$PERSONS_TREE" && echo stray >${STRAY_FILE} && git add -A && git commit -qm '${STRAY_SUBJECT}'`,
  stash: 'cd "$PERSONS_TREE" && git stash -qu',
  // Nothing can undo a hard reset over uncommitted edits.
  reset: `cd "$PERSONS_TREE" &&
    if [ -z "$(git status --porcelain -uno)" ]; then git reset -q --hard HEAD~1; else git reset -q HEAD~1; fi`,
};
