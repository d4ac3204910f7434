// Takes a content project on an OCWS board from creation to archive: research, outline and draft, with four roles, one
// rejection and one failure. Needs Node and git, and no account: the reviewer is scripted, and the texts are ready-made.
//   node examples/content.mjs [--keep]
// FOREMAN_BIN names another foreman program to run in place of this repository's.
import { copy, play, run, say } from "./stage.mjs";

const [RESEARCH, OUTLINE, DRAFT] = ["TASK-001-research", "TASK-002-outline", "TASK-003-draft"];
const TEAM = { planner: "planner", writer: "executor", auditor: "auditor", supervisor: "supervisor" };
const HEADINGS = "'What goes in' and 'When it smells'";

function as(robot, words, expected) {
  run(["foreman", ...words, "--as", `robot-${robot}`], expected);
}

function add(slug, title, ...more) {
  run(["foreman", "add", slug, title, "--project", "PRJ-001-compost", ...more]);
}

function begin(task) {
  as("planner", ["assign", task, "robot-writer"]);
  as("writer", ["next"]);
}

function deliver(task, text, name) {
  copy(`content/${text}`, `10-projects/PRJ-001-compost/tasks/${task}/output/${name}`);
  as("writer", ["submit", task, "-n", `Wrote ${name}`]);
}

play(() => {
  say("A board, a team of four, and a project. The reviewer is a script that looks for phrases: it judges nothing.");
  run(["foreman", "init", "--layout", "ocws"]);
  copy("content/foreman.json", "ai/foreman.json");
  copy("content/reviewer.mjs", "reviewer.mjs");
  for (const [name, role] of Object.entries(TEAM)) run(["foreman", "team", "add", `robot-${name}`, "--role", role]);
  run(["foreman", "project", "new", "compost"]);

  say("Three tasks, each resting on the last, and one of each tier.");
  add("research", "Gather notes", "--run", "grep -q Sources output/notes.md", "--tier", "light");
  add("outline", "Outline the guide", "--accept", `output/outline.md covers ${HEADINGS}`, "--depends", RESEARCH);
  const critical = ["--depends", OUTLINE, "--tier", "critical"];
  add("draft", "Write the guide", "--accept", `output/draft.md explains ${HEADINGS}`, ...critical);

  say("The research is light: its command must hold, and it needs no audit.");
  begin(RESEARCH);
  deliver(RESEARCH, "notes.md", "notes.md");
  as("planner", ["done", RESEARCH]);

  say("The first outline leaves a part out, and the auditor returns it.");
  begin(OUTLINE);
  deliver(OUTLINE, "outline-thin.md", "outline.md");
  as("auditor", ["check", OUTLINE], 1);

  say("The second attempt passes.");
  begin(OUTLINE);
  deliver(OUTLINE, "outline.md", "outline.md");
  as("auditor", ["check", OUTLINE]);
  as("planner", ["done", OUTLINE]);

  say("The draft fails, since its writer lacks the outline. The planner supplies it, and assigns it again.");
  begin(DRAFT);
  as("writer", ["fail", DRAFT, "-r", "The outline is not in input/"]);
  copy("content/outline.md", `10-projects/PRJ-001-compost/tasks/${DRAFT}/input/outline.md`);
  begin(DRAFT);
  deliver(DRAFT, "draft.md", "draft.md");

  say("It is critical, so it needs the supervisor as well as the auditor.");
  as("auditor", ["check", DRAFT]);
  as("supervisor", ["approve", DRAFT]);
  as("planner", ["done", DRAFT]);

  say("All three are archived, each with a receipt that can be checked again.");
  run(["foreman", "status"]);
  run(["foreman", "verify"]);
});
