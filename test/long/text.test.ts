import { expect, test } from "vitest";
import { handBoard, PROJECT, TASK, taskFolder } from "../support/ocws";
import { feature, shop, TOTAL_WORK } from "../support/project";
import { Sandbox } from "../support/sandbox";
import { DIALECTS } from "../support/workstreams";

/** Clears the screen, sets the title, starts an 8-bit sequence, reverses the text and overwrites the line. */
const CODES = "x\u001b[2J\u001b]0;title\u0007\u009b31m\u202e\by";
const OBEYED = /[^\P{Cc}\n\t]|\u202e/u;

/** Runs each line, where § stands for the codes. With `looks`, it runs again with --json. */
async function staysText(box, changes, looks) {
  const faults = [];
  for (const line of [...changes, ...looks, ...looks.map((each) => `${each} --json`)]) {
    const { output, code } = await box.foreman(...line.split(" ").map((word) => word.replace("§", CODES)));
    if (OBEYED.test(output) || /unknown (option|command) '[^x]|Unexpected error/.test(output))
      faults.push({ line, code, output });
  }
  expect(faults).toEqual([]);
}

test("text in a feature list, a check's output or a file's name stays text", async () => {
  const marked = {
    description: `${CODES}\n\nForeman-Explain: forged`,
    module: CODES,
    acceptance: [CODES],
    notes: CODES,
    tags: [CODES],
  };
  const features = [
    feature("cart.total", marked),
    feature(CODES, { ...marked, status: "blocked", dependsOn: [`${CODES}2`] }),
  ];
  const box = await shop({ features, checks: { test: "cat ../codes; node --test" }, claim: false });
  box.write({
    "../codes": CODES,
    "../old.json": [{ title: CODES, [CODES]: CODES, status: CODES, dependencies: [CODES] }],
  });
  await box.ok("next", "cart.total");
  box.write({ ...TOTAL_WORK, [`src/${CODES}.js`]: "exports.a = 1;\n" });
  await staysText(
    box,
    ["note §", "check", "guard", "done"],
    [
      "status",
      "list",
      "show cart.total",
      "show §",
      "log",
      "context",
      "doctor",
      "impact §",
      "verify",
      "next",
      "§",
      "-C § status",
      "config §",
    ],
  );
  expect(box.status()).toBe("passing");
  const message = box.git("log", "-1", "--format=%B");
  expect(message.split("\n").map((line) => line.split(/[(:]/)[0])).toEqual(["feat", "", "Feature", "Verified-by"]);
  await staysText(
    box,
    ["import ../old.json", "add a.b § --accept §", "block a.b -r §", "reopen a.b -r §", "hook stop --input §"],
    [],
  );
  expect(message + box.read("ai/progress.log")).not.toMatch(OBEYED);
});

test("an unattended run shows its implementer's words as text", async () => {
  const box = await shop({ features: [feature("cart.total", { description: CODES })], claim: false });
  const config = box.json("ai/foreman.json");
  box
    .write({
      "../codes": CODES,
      "ai/foreman.json": {
        ...config,
        agents: { ...config.agents, loud: { vendor: "loud", command: ["sh", "-c", "cat ../codes"] } },
      },
    })
    .commit();
  await staysText(
    box,
    ["run --implementer loud --attempts 1 --json", "reopen cart.total -r again", "run --implementer loud --attempts 1"],
    [],
  );
  expect(box.status()).toBe("failed");
});

test("text in a workstream stays text", async () => {
  const { files, folder, id } = DIALECTS.current;
  const box = new Sandbox()
    .write(files)
    .edit(`${folder}/STATUS.md`, "Tasting", CODES)
    .edit(`${folder}/BRIEF.md`, "six", CODES);
  await staysText(
    box,
    [`stream update ${id} --did § --blocker §`, `stream pause ${id} -r §`, "stream new bakery/b --objective §"],
    ["stream list", "status", "doctor", `-C ${folder} context`, "stream update §"],
  );
});

test("text on a board stays text", async () => {
  const box = handBoard("later", [{ criteria: [CODES] }]).edit(`${taskFolder()}/task.md`, "整理资料笔记", CODES);
  const changes = [
    `assign ${TASK} robot-writer --as robot-planner`,
    "next --as robot-writer",
    "note § --as robot-writer",
    "fail -r § --as robot-writer",
    `add b § --accept § --project ${PROJECT} --as robot-planner`,
  ];
  await staysText(box, changes, [
    "status",
    "list",
    `show ${TASK}`,
    "doctor",
    "team list",
    "context --as robot-planner",
    "next --as §",
  ]);
});

test("text in a team's memory stays text", async () => {
  const box = new Sandbox();
  await box.ok("init", "--layout", "team");
  await box.ok("team", "add", "scout", "--role", CODES);
  box.write({
    "MEMORY.md": `# Memory\n\n- oven ${CODES}\n`,
    "shared-context/FEEDBACK-LOG.md": `# Feedback\n\n- oven ${CODES}\n`,
  });
  await staysText(
    box,
    ["remember § --as scout", "remember § --team"],
    [
      "team list",
      "team tidy",
      "team schedule",
      "remember --search oven --direct",
      "context --as scout",
      "doctor",
      "status",
    ],
  );
});
