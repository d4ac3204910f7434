// Takes a company of five agents from an empty folder through a week. docs/guides/company.md follows it.
// Needs Node and git, and no account: the reviewer is scripted, the texts are ready-made, and the clock is set.
//   npm run demo:company              run it, and remove the folder
//   npm run demo:company -- --keep    keep the folder, to look around in
// FOREMAN_BIN names another foreman program to run in place of this repository's.
import { copy, play, run, say, setClock } from "./stage.mjs";

const PROJECT = "10-projects/PRJ-001-guide";
const SHOP = `${PROJECT}/shop`;
const [RESEARCH, DRAFT] = ["TASK-001-research", "TASK-002-draft"];
const DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday"];

const foreman = (...words) => run(["foreman", ...words]);

function at(day, time, story) {
  setClock(`2026-03-0${DAYS.indexOf(day) + 2}T${time}+01:00`);
  say(`${day}, ${time}. ${story}`);
}

function deliver(member, task, text, name) {
  copy(`company/${text}`, `${PROJECT}/tasks/${task}/output/${name}`);
  foreman("submit", task, "-n", `Wrote ${name}`, "--as", member);
}

function scoutsRun(day, found) {
  at(day, "08:00", "The scout's scheduled run.");
  foreman("remember", found, "--as", "scout");
}

function monday() {
  at("Monday", "09:00", "The owner starts a team. The reviewer is a script that looks for phrases: it judges nothing.");
  foreman("init", "--layout", "team");
  copy("company/USER.md", "USER.md");
  copy("company/foreman.json", "ai/foreman.json");
  copy("company/reviewer.mjs", "reviewer.mjs");

  say("Four agents have a role on the board. The coder needs none.");
  foreman("team", "add", "chief", "--role", "planner");
  foreman("team", "add", "scout", "--role", "executor", "--schedule", "0 8 * * *");
  foreman("team", "add", "writer", "--role", "executor");
  foreman("team", "add", "editor", "--role", "auditor");
  foreman("team", "add", "coder", "--role", "Builds the shop");

  say("One project holds two tasks, two chat threads and, later, the code.");
  foreman("project", "new", "guide");
  foreman("add", "research", "Gather notes", "--project", "guide", "--accept", "output/notes.md lists its 'Sources'");
  const covers = "output/draft.md explains 'What goes in' and 'When it smells'";
  foreman("add", "draft", "Write the guide", "--project", "guide", "--accept", covers, "--depends", RESEARCH);
  foreman("stream", "new", "guide/launch", "--thread", "discord:101", "--objective", "Announce the guide");
  foreman("stream", "new", "guide/checkout", "--thread", "discord:102", "--objective", "Let readers buy it");
  foreman("next", "--as", "chief");
  foreman("assign", RESEARCH, "scout", "--as", "chief");
}

function tuesday() {
  at("Tuesday", "08:00", "The scout's scheduled run finds the research in its inbox.");
  foreman("next", "--as", "scout");
  deliver("scout", RESEARCH, "notes.md", "notes.md");

  at("Tuesday", "10:00", "`next` gives each role its own job: the audit to the editor, the archiving to the chief.");
  foreman("next", "--as", "editor");
  foreman("check", RESEARCH, "--as", "editor");
  foreman("next", "--as", "chief");
  foreman("done", RESEARCH, "--as", "chief");

  say("The chief gives the draft to the wrong agent, and takes it back.");
  foreman("assign", DRAFT, "scout", "--as", "chief");
  foreman("release", DRAFT, "--as", "chief");
  foreman("assign", DRAFT, "writer", "--as", "chief");
}

function wednesday() {
  scoutsRun("Wednesday", "The council now collects leaves in March");
  at("Wednesday", "09:00", "The writer's brief has the research's output.");
  foreman("next", "--as", "writer");
  deliver("writer", DRAFT, "draft-first.md", "draft.md");

  at("Wednesday", "14:00", "The owner corrects the whole team, once. The audit holds the draft to it.");
  foreman("remember", "Never write 'simply': readers who are stuck find it rude", "--team");
  run(["foreman", "check", DRAFT, "--as", "editor"], 1);

  say("The second attempt passes.");
  foreman("assign", DRAFT, "writer", "--as", "chief");
  foreman("next", "--as", "writer");
  deliver("writer", DRAFT, "draft.md", "draft.md");
  foreman("check", DRAFT, "--as", "editor");
  foreman("done", DRAFT, "--as", "chief");
  foreman("stream", "update", "--thread", "discord:101", "--did", "The guide passed", "--next", "Choose a launch day");
}

function thursday() {
  scoutsRun("Thursday", "Two garden blogs take guest posts");
  at("Thursday", "09:00", "The shop is a code project inside the project. It takes its reviewer from the root.");
  copy("shop", SHOP);
  run(["git", "-C", SHOP, "init", "--quiet", "--initial-branch=main"]);
  run(["git", "-C", SHOP, "add", "."]);
  run(["git", "-C", SHOP, "commit", "--quiet", "-m", "chore: start the shop"]);
  foreman("-C", SHOP, "init", "Sell the guide");
  const charges = "src/total.js charges each line's 'quantity'";
  foreman("-C", SHOP, "add", "cart.total", "Add up the cart", "--accept", charges, "--stream", "guide/checkout");
  foreman("-C", SHOP, "next", "--as", "coder");
  copy("attempts/broken", SHOP);
  copy("attempts/right", SHOP);
  foreman("-C", SHOP, "done", "--as", "coder");

  say("The checkout thread knows of its own feature, and nothing of the launch.");
  foreman("context", "--thread", "discord:102");
}

function friday() {
  at("Friday", "12:00", "The scout's run did not happen. One view of the whole company puts that first.");
  foreman("status");
  run(["foreman", "doctor"], 1);

  say("The owner starts the scout by hand, and all is well again.");
  foreman("remember", "Nothing new today", "--as", "scout");
  foreman("doctor");
  foreman("verify");
  foreman("report");
}

play(() => {
  for (const day of [monday, tuesday, wednesday, thursday, friday]) day();
});
