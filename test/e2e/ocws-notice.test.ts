import { expect, test } from "vitest";
import { parseList } from "../../cli/tasks/formats/feature-list/schema";
import { handBoard, PROJECT, taskFolder, tray } from "../support/ocws";
import { TestProject } from "../support/project";

const HOME = `10-projects/${PROJECT}`;
const AS_WRITER = ["--as", "robot-writer"];

/** A notice with the protocol's nine fields and no others. */
function notice(number, fields) {
  const all = {
    notice_id: `NOTICE-${number}`,
    task_id: `TASK-00${number}`,
    project_id: "PRJ-001",
    project_path: HOME,
    assignee_robot: "robot-writer",
    priority: "P2",
    status: "pending",
    ...fields,
  };
  const lines = Object.entries(all).map(([key, value]) => `${key}: ${value}\n`);
  return { [`20-robots/robot-writer/inbox/NOTICE-${number}.md`]: lines.join("") };
}

test("nine fields are enough, wherever the paths lead in the project", async () => {
  const brief = "# Write the notes\n\n## Acceptance criteria\n\n- They name a source\n";
  const box = handBoard("article", []).write({
    [`${HOME}/infra.md`]: "",
    [`${HOME}/docs/brief.md`]: brief,
    ...notice(1, { task_path: `${HOME}/docs/brief.md`, result_path: `${HOME}/results/notes.md`, priority: "high" }),
    [`${HOME}/工作/翻译/task.md`]: "# 翻译\n\n- 当前状态：`assigned`\n",
    ...notice(2, { task_id: "T-2", task_path: "工作/翻译/", result_path: "工作/翻译/成果/" }),
    [`${taskFolder("TASK-003-plain")}/task.md`]: "# Plain\n\nOnly prose.\n",
    ...notice(3, { task_path: `${taskFolder("TASK-003-plain")}/task.md`, result_path: "output/", priority: "P3" }),
  });
  box.write({ "ai/foreman.json": JSON.stringify({ tier: "light" }) });
  const findings = async () => (await box.foreman("doctor", "--json")).json.findings.map(({ kind }) => kind);
  const before = box.names();
  expect((await box.ok("status")).stdout).toContain("3 assigned");
  expect(await findings()).toEqual([]);
  expect(box.names()).toEqual(before);
  expect((await box.ok("add", "写api文档", "写文档", "--json")).json.feature.id).toBe(`${PROJECT}/TASK-004-写api文档`);

  for (const [name, output, file] of [
    ["TASK-001", `${HOME}/results/notes.md`, ""],
    ["TASK-T-2", `${HOME}/工作/翻译/成果/`, "译文.md"],
    ["TASK-003-plain", `${taskFolder("TASK-003-plain")}/output/`, "made.md"],
  ]) {
    const { feature } = (await box.ok("next", ...AS_WRITER, "--json")).json;
    expect(feature).toMatchObject({ id: `${PROJECT}/${name}`, output });
    box.write({ [output + file]: "A source.\n" });
    expect((await box.ok("submit", "-n", "Made", ...AS_WRITER, "--json")).json.warnings).toEqual([]);
  }
  expect(tray(box, "robot-writer", "done")).toEqual([1, 2, 3].map((number) => `NOTICE-${number}.md`));
  expect(box.read(`${HOME}/docs/brief.md`)).toBe(brief);
  expect(box.read(`${HOME}/工作/翻译/task.md`)).toContain("`done`");
  expect(await findings()).toEqual([]);

  box.write({ [`${HOME}/docs/brief.md`]: `${brief}- run: \`grep -q source ../../results/notes.md\`\n` });
  await box.ok("done", "TASK-001", "--explain", "A check was added");
  box.write({ [`${HOME}/results/notes.md`]: "Another source.\n" });
  expect((await box.foreman("verify", "TASK-001")).output).toContain("changed since: project/results/notes.md");

  box.write(notice(5, { task_path: "10-projects/PRJ-002-other/task.md", result_path: "results/" }));
  const refused = await box.foreman("next", ...AS_WRITER);
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining("out of its project, in task_path") });
  expect(await findings()).toEqual(["outside-path"]);
});

test("a brief gives the criteria in the task's own folder too, and plain prose is the one criterion", async () => {
  const box = Object.setPrototypeOf(handBoard("1.0", []), TestProject.prototype);
  const prose = "# FAQ\n\nWrite five questions.\n";
  const asked = "It does what was asked: # FAQ Write five questions.";
  const cases = [
    ["tasks/TASK-001/brief.md", "# FAQ\n\n## Acceptance criteria\n\n- Five questions\n", "Five questions"],
    ["docs/faq/brief.md", prose, asked],
    ["tasks/TASK-003/task.md", prose, asked],
    ["tasks/TASK-004/task.md", "Log in with not-for-printing.\n"],
    ["tasks/TASK-005/task.md", "# FAQ\n\n## 验收标准\n\n- 验收项 1：TBD\n"],
    ["project.md", prose],
    ["results/6.md", prose],
    ["docs/long/brief.md", prose.repeat(200)],
  ];
  box.write({ "ai/foreman.json": box.reviewers("acme") });
  for (const [at, [file, text, criterion]] of cases.entries()) {
    const [id, result] = [`TASK-00${at + 1}`, `results/${at}.md`];
    const paths = { task_path: file.replace(/(brief|task)\.md$/, ""), result_path: result };
    box.write({ [`${HOME}/${file}`]: text, [`${HOME}/${result}`]: "Questions\n", ...notice(at + 1, paths) });
    expect((await box.ok("next", ...AS_WRITER)).stdout).not.toContain("not-for-printing");
    await box.ok("submit", "-n", "Made", ...AS_WRITER);
    const audit = await box.script({ evidence: `project/${result}` }).foreman("check", id);
    expect(audit.output).toContain(criterion ? "passes the audit" : "has no criteria");
    if (criterion) expect((await box.ok("show", id, "--json")).json.feature.acceptance).toEqual([criterion]);
  }
  expect((await box.ok("status")).stdout).toContain("TASK-004 has no criteria");
  const { findings } = (await box.foreman("doctor", "--json")).json;
  const named = findings.flatMap(({ kind, message }) => (kind === "no-criteria" ? message.match(/TASK-\d+/)[0] : []));
  expect(named).toEqual([4, 5, 6, 7, 8].map((number) => `TASK-00${number}`));
});

test("dependencies apart by spaces are several, unless that is one id", () => {
  const entry = (id, dependsOn = []) => ({ id, description: id, status: "failing", acceptance: [], dependsOn });
  const features = [entry("a"), entry("b"), entry("b a"), entry("c", ["a b", "b a"])];
  const list = parseList(JSON.stringify({ features, metadata: {} }), "list");
  expect(list.features[3].dependsOn).toEqual(["a", "b", "b a"]);
});
