import { ROOT } from "../../support/sandbox";
import { fileFeature, nodeTest, SHOP, skipNpm, startProject, totalWork } from "../workplace";

const hookInput = (box, fields = {}) => ({ input: JSON.stringify({ cwd: box.dir, ...fields }) });

/** From an empty folder to a planned list, with the settings and the hosts. */
export async function setup(play, box) {
  await play("status");
  await play("finish");
  await play("playbook");
  await play("playbook next");
  await play("completion bash");
  await play("help note");
  box.write(SHOP);
  await play("init 'A shop'");
  await play("scan --force");
  // The default was 300 s, which is less than a careful review takes.
  await play("config", { corrected: { "output.timeouts.review": 900 } });
  box.settings();
  await play("config timeouts.review 600");
  await play("config timeouts.review --unset", { corrected: { "output.value": 900 } });
  await play("config tier none");
  await play("tdd strict");
  await play("agents", { env: { AGENT_FOREMAN_AGENTS: "acme,codex" } });

  box.answer({ features: [{ id: "cart.add", description: "Add an item", acceptance: ["One item gives 1"] }] });
  await play("plan 'A cart'");
  box.answer({ survey: "A cart", features: [{ id: "cart.count", description: "Count", acceptance: ["Two give 2"] }] });
  await play("analyze --claim");
  box.write({ "features.json": [{ category: "cart", description: "Empty the cart", steps: ["Click"], passes: true }] });
  await play("import features.json");
  box.write({ "ai/feature_list.json": "{" });
  await play("list");
  await play("init --restore");

  box.write({ "../home/.codex/skills/foreman/mine.txt": "Mine\n" });
  await play(`install codex --from ${ROOT}`);
  await play(`install codex --force --from ${ROOT}`);
  await play("uninstall codex");
}

/** One feature with real tests, through each kind of refusal to a commit. */
export async function gate(play, box) {
  await box.write(SHOP).ok("init", "A shop");
  skipNpm(box).settings();
  await play("add cart.total 'Add up the cart' --accept 'Prices are added' --run 'test -f src/cart.js' --tag money");
  await play("add cart.tax 'Add tax' --depends cart.total --tier critical --priority 20");
  box.commit("chore: start");
  await play("next", { env: { FOREMAN_AGENT: "ann", CLAUDE_CODE_SESSION_ID: "one" } });
  await play("next cart.total --as bob");
  await play("next --as bob");
  await play("hook session-start", hookInput(box));
  await play("hook pre-tool-use", hookInput(box, { tool_name: "Write", tool_input: { file_path: "ai/progress.log" } }));
  await play(
    "hook pre-tool-use",
    hookInput(box, { tool_name: "Bash", tool_input: { command: "cat ai/progress.log" } }),
  );
  await play("hook stop", hookInput(box, { session_id: "one" }));
  await play("note 'Half done' --as ann");

  box.write(totalWork(1));
  await play("check --as ann");
  await play("show cart.total");
  await play("status");
  box.write(totalWork()).edit("test/count.test.js", 'test("', 'test.skip("');
  await play("guard");
  await play("done --as ann");
  await play("done --skip-checks");
  box.write({ "test/count.test.js": SHOP["test/count.test.js"] }).answer("Not an answer");
  await play("done --as ann");
  box.review(false);
  await play("done --as ann --full --no-loop");
  box.review(true).write({ "README.md": "# A shop\n\nIt adds prices.\n" });
  await play("done --as ann -m 'feat: add prices' -n 'Uses reduce'");
  await play("done cart.total");

  await play("show cart.total");
  await play("list");
  await play("log");
  await play("context");
  await play("impact cart.total");
  await play("report ../report.html");
  await play("verify --base HEAD~1");
  await play("doctor");
  box.write({ "test/old.test.js": nodeTest("rounds", "cart.round") });
  await play("verify");
  // 0.10.8 listed the bare name, "rounds", which also excused any other test of that name.
  await play("scan --baseline", { corrected: { "output.baseline.knownFailures": ["test/old.test.js > rounds"] } });
}

/** The moves of a feature, a person's approval, and the other places to work in. */
export async function moves(play, box) {
  await startProject(box, [fileFeature("a"), fileFeature("b", { dependsOn: ["a"] }), fileFeature("c")]);
  await play("add --from - --dry-run", { input: JSON.stringify({ features: [fileFeature("d")] }) });
  await play("edit b --description 'Write more' --priority 5 --tag late");
  await play("edit a --depends b");
  await play("show nothing");
  await play("block a -r 'No key'");
  await play("fail c -r 'Too hard'");
  await play("next");
  await play("deprecate b -r 'Not wanted'");
  await play("reopen a");
  box.commit();
  box.write({ "draft.txt": "Mine\n" });
  await play("next a --check");
  await play("release");
  await box.ok("next", "a");
  box.write({ "a.txt": "made\n" });
  await play("done");
  await play("approve a");
  box.write({ "draft.txt": null });
  await play("approve a", { terminal: true });
  await play("done --no-commit");
  box.write({ "c.txt": "made\n" }).edit("ai/feature_list.json", '"failed"', '"passing"').commit();
  await play("verify");
  await play("doctor --strict");
  await play("done --claimed");
  await play("next");

  await box.ok("add", "--from", "-", { input: JSON.stringify({ features: [fileFeature("d"), fileFeature("e")] }) });
  box.commit();
  const { cwd } = await play("next d --worktree");
  box.at(cwd).write({ "d.txt": "made\n" });
  await play(`done -C ${cwd}`);
  await play("next e --branch");
  box.write({ "e.txt": "made\n" });
  await play("done");
  await play("status");
}

/** Every kind of event of the unattended loop, and each of its exit codes. */
export async function run(play, box) {
  await startProject(
    box,
    ["a", "b", "c", "d"].map((id) =>
      fileFeature(id, id === "a" ? { tier: "standard", acceptance: ["It is written"] } : {}),
    ),
  );
  await box.ok("config", "timeouts.backoff", "0.1");
  box.commit();
  await play("run --attempts none");
  await play("run --implementer codex");
  await play("run --dry-run");
  box.turn(`case $FOREMAN_FEATURE in
    a) test -e "$HOME/waited" || { touch "$HOME/waited"; exit 75; }; echo made > a.txt ;;
    b) echo wrong > other.txt ;;
    c) foreman block -r 'No key' ;;
    d) echo made > d.txt ;;
  esac`);
  await play(`run --attempts 1 --max-features 3 --notify 'test -n "$FOREMAN_SUMMARY" && cat > "$HOME/notified"'`);
  box.read("../home/notified");
  await play("run d --parallel 2");
}
