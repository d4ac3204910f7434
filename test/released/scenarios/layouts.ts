import { TICK } from "../workplace";

const TASKS = "10-projects/PRJ-001-guide/tasks";

export async function tick(play, box) {
  box.git("init", "-q");
  box.write({ "README.md": "# A bakery\n", "tick.md": TICK }).settings().commit("chore: start");
  await play("add TASK-003 'Print the menu' --accept 'It is printed'");
  await play("edit TASK-003 --priority 1");
  await play("block TASK-003 -r 'No paper'");
  await play("next --as baker");
  box.write({ "menu.txt": "Lemon cake\n" });
  await play("done --as baker");
  await play("guard --base HEAD~1");
  await play("status");
  await play("list");
  await play("verify");
}

export async function board(play, box) {
  const templates = ["task", "project", "notice", "result"].map((name) => `00-system/templates/${name}.md`);
  const others = ["00-system/robots/README.md", "10-projects/.gitkeep", "20-robots/.gitkeep", ".gitignore"];
  await play("init --layout ocws", {
    corrected: { "output.written": ["00-system/rules/workflow.md", ...templates, ...others] },
  });
  box.settings();
  await play("project new guide");
  await play("team add robot-planner --role planner");
  await box.ok("team", "add", "robot-writer", "--role", "executor");
  await box.ok("team", "add", "robot-auditor", "--role", "auditor");
  await play("add notes 'Collect notes' --type docs --tier critical --priority P1 --accept 'It names sources'");
  await box.ok("add", "index", "Make an index", "--tier", "light", "--run", "test -s output/index.md");
  await play("next --as robot-writer");
  await play("assign notes robot-writer --as robot-writer");
  await play("assign notes robot-writer --as robot-planner");
  await play("next --as robot-writer");
  await play("note 'Found two' --as robot-writer");
  await play("context --as robot-writer");
  box.write({ [`${TASKS}/TASK-001-notes/output/notes.md`]: "Sources: three\n" }).review(true, "output/notes.md");
  await play("submit notes -n 'Three sources' --as robot-writer");
  await play("check notes --as robot-auditor");
  await play("done notes --as robot-planner");
  await play("approve notes", { terminal: true });
  await play("done notes --as robot-planner");

  await play("assign index --auto");
  await play("next --as robot-writer");
  await play("fail index -r 'No pages' --as robot-writer");
  await play("status");
  await play("deprecate index -r 'Not wanted'");
  await box.ok("add", "cover", "Draw a cover", "--tier", "light", "--run", "test -s output/cover.md");
  box.turn("echo made > output/cover.md");
  await play("run");

  await play("list");
  await play("show notes");
  // Work on the board is output too.
  const worked = [0, 1, 2].map((at) => [`output.members.${at}.lastOutput`, "<time>"]);
  await play("team list", { corrected: Object.fromEntries(worked) });
  await play("verify");
  await play("doctor");
  await play("report ../report.html");
  // 0.10.8 looked for a feature list. A task on a board can now be blocked, but not once it is archived.
  await play("block notes -r 'Too late'", { corrected: { exitCode: 1, "output.exitCode": 1 } });
}

export async function workstreams(play, box) {
  await play("project new bakery");
  await play("stream new bakery/menu --thread discord:123 --objective 'Choose cakes' --owner ann --scope Recipes");
  await play("stream new bakery/sign --thread discord:123 --objective 'Paint a sign'");
  await play("stream update --thread discord:123 --phase Tasting --did Baked --next Price --blocker 'No oven'");
  await play("context --thread discord:123");
  await play("context --thread discord:999");
  await play("hook session-start", { input: JSON.stringify({ cwd: box.path("projects/bakery/workstreams/menu") }) });
  await play("stream bind menu", { env: { FOREMAN_SESSION_KEY: "agent:main:discord:channel:456" } });
  await play("stream pause menu -r Holiday");
  await play("stream resume menu");
  await play("stream registry");
  // It failed for lack of a feature list. Now it shows the workstreams.
  await play("status", { corrected: { exitCode: 0, output: {} } });
  await play("doctor");
  await play("stream archive menu");
  await play("stream list --all");
}

export async function team(play, box) {
  // Private memory is now kept out of git.
  await play("init --layout team", { corrected: { "output.written.8": ".gitignore" } });
  await play("team add scout --role 'Finds the news' --writes intel/NEWS.md --schedule '0 8 * * *'");
  await play("team add writer --role 'Drafts posts' --reads intel/NEWS.md");
  await play("team add writer --schedule often");
  await play("remember 'No emoji in headlines' --as writer --team");
  await play("remember 'Read three feeds' --as scout");
  await play("remember 'password: hunter2' --as scout --keep");
  await play("remember --search feeds --as scout");
  await play("context --as scout --direct");
  const write = { cwd: box.dir, tool_name: "Write", tool_input: { file_path: box.path("intel/NEWS.md") } };
  await play("hook pre-tool-use", { input: JSON.stringify(write), env: { FOREMAN_AGENT: "writer" } });
  await play("team list");
  box.write({ "agents/scout/memory/2020-01-02.md": "- An old day\n" });
  await play("team tidy");
  await play("team schedule");
  await play("team schedule --crontab");
  await play("team schedule --apply");
  await play("doctor");
}
