// Takes a copy of examples/shop from `foreman init` to a verified commit. Needs Node and git, and nothing else.
//   npm run demo              run it, and remove the copy
//   npm run demo -- --keep    keep the copy, to look around in
// FOREMAN_BIN names another foreman program to run in place of this repository's.
import { copy, play, run, say } from "./stage.mjs";

play(() => {
  say("A small project, with one test and one commit.");
  copy("shop");
  run(["git", "init", "--quiet", "--initial-branch=main"]);
  run(["git", "add", "."]);
  run(["git", "commit", "--quiet", "-m", "chore: start the shop"]);

  say("Set foreman up. It finds the test command.");
  run(["foreman", "init", "A small shop"]);

  say("Add a feature. The light tier is judged by checks alone, so no AI is needed.");
  const criterion = ["--run", "node --test test/total.test.js"];
  run(["foreman", "add", "cart.total", "Add up the cart", ...criterion, "--tier", "light"]);

  say("Claim it.");
  run(["foreman", "next"]);

  say("The first attempt brings tests, but its code forgets the quantities.");
  copy("attempts/broken");
  run(["foreman", "done"], 1);

  say("The second attempt mends src/total.js.");
  copy("attempts/right");
  run(["foreman", "done"]);

  say("One commit holds the work and its receipt.");
  run(["git", "show", "--stat", "--format=%B"]);
  run(["foreman", "show", "cart.total"]);

  say("CI can check it again.");
  run(["foreman", "verify"]);
});
