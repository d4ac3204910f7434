import { describe, expect, test } from "vitest";
import { backlog, LIST } from "../support/backlog";
import { unattended } from "../support/loop";
import { handBoard, PROJECT, TASK } from "../support/ocws";
import { feature } from "../support/project";
import { which } from "../support/sandbox";

const ODD = ["$(touch ran)", "`touch ran`", "a;touch ran", "a\ntouch ran", "a b", "*", "--force", "a\u001b[2J"];
const project = () =>
  backlog([
    feature("cart.total", { description: "Sum: $(touch ran)\n`touch ran` \u001b[2J" }),
    feature("web:login"),
    ...ODD.map((id) => feature(id)),
  ]);

function onTerminal(box, command, options = {}) {
  if (!box.exists("../bin/script")) box.link("script");
  return box.start("script", ["-qec", command, "/dev/null"], { ...options, env: { TERM: "xterm", ...options.env } });
}

describe("completion", () => {
  const offers = async (box, line) =>
    (await box.foreman("completion", "bash", "--line", `foreman ${line}`)).stdout.match(/^[^\t\n]+/gm) ?? [];
  const IDS = ["cart.total", "web:login"];

  test("follows the line through verbs, flags and values, and leaves out what is hidden or odd", async () => {
    const box = project();
    const expected = {
      st: ["status", "stream"],
      ho: [],
      "--as ann stream re": ["resume", "registry"],
      "done --no": ["--no-commit", "--notes"],
      "list --status=b": ["--status=blocked"],
      'block -r "no key" ': IDS,
      "show cart.total ": [],
      "add ": [],
      "add x --depends cart.total ": IDS,
      "next --as ": [],
      "config timeouts.r": ["timeouts.review"],
      "install co": ["codex"],
    };
    for (const [line, names] of Object.entries(expected))
      expect([line, await offers(box, line)]).toEqual([line, names]);
    expect(await offers(box.at(box.home), `-C '${box.dir}' show `)).toEqual(IDS);
    expect(await offers(box.write({ [LIST]: "{" }), "show ")).toEqual([]);
  });

  test("knows tasks, robots and workstreams", async () => {
    const board = handBoard("1.0");
    expect(await offers(board, "show ")).toEqual([TASK, `${PROJECT}/${TASK}`]);
    expect(await offers(board, `assign ${TASK} robot-pl`)).toEqual(["robot-planner"]);
    const box = backlog([]);
    await box.ok("project", "new", "shop");
    await box.ok("stream", "new", "shop/launch", "--thread", "discord:1", "--objective", "Open");
    expect(await offers(box, "stream pause ")).toEqual(["shop/launch"]);
  });

  test.for([
    ["bash", "bash --norc", ""],
    ["zsh", "zsh -f", "bindkey -e; autoload compinit; compinit -uD; "],
    ["fish", "fish --no-config", ""],
  ])("works at the Tab key in %s", async ([shell, start, prelude], { skip }) => {
    skip(!which(shell) && process.env.CI !== "true", `${shell} is not installed`);
    const box = project();
    if (shell !== "bash") box.link(shell);
    box.write({ "../tab": (await box.ok("completion", shell)).stdout, "prd.json": "" });
    const finished = {
      "stream reg": "stream registry",
      "done --no-c": "done --no-commit",
      "list --status=b": "list --status=blocked",
      "show c": "show cart.total",
      "show web:l": "show web:login",
      "import pr": "import prd.json",
    };
    // Ctrl-A goes to the start of the line, and Ctrl-U clears it.
    const keys = Object.keys(finished).map((typed) => `foreman ${typed}\t >> ../lines\u0001echo \n`);
    const input = `${prelude}source ../tab\n${keys.join("")}foreman show \t\t\u0015\nexit\n`;
    const { stdout } = await onTerminal(box, start, { input });
    expect(box.read("../lines").trim().split("\n")).toEqual(Object.values(finished).map((line) => `foreman ${line}`));
    expect([box.exists("ran"), stdout.includes("\u001b[2J")]).toEqual([false, false]);
  });
});

test("a terminal gets colour, and none under NO_COLOR, in the live view too", async () => {
  const box = await unattended({ features: ["a", "b"] });
  const colours = (text) => text.split("\u001b").filter((rest) => /^\[[\d;]*m/.test(rest));
  const coloured = await onTerminal(box, "foreman run a");
  expect(colours(coloured.stdout)).not.toEqual([]);

  const commands = "foreman run b; foreman status; foreman doctor; foreman --help; foreman show nothing";
  const { stdout } = await onTerminal(box, commands, { env: { NO_COLOR: "1", FORCE_COLOR: "1" } });
  expect(stdout).toMatch(/░ 0\/1 verified.*Exit codes.*foreman: /s);
  expect(colours(stdout)).toEqual([]);
});
