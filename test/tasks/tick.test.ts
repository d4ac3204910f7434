import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Markdown } from "../../cli/system/markdown/markdown";
import { readTasks, tagsOn } from "../../cli/tasks/formats/tick/board";

const BOARDS = {
  structured: {
    text: `---
project: bakery
created: Sat Feb 14 2026 06:45:24 GMT+0000 (Coordinated Universal Time)
---
## Agents
| Agent | Type |
|---|---|
| @baker | human |

## Tasks
### TASK-001 · Taste: the tarts

\`\`\`yaml
id: TASK-001
status: in_progress
priority: urgent
claimed_by: "@baker"
tags:
  - menu # the spring one
  - 007
depends_on: [TASK-002]
history:
  - action: commented
    note: >-
      status: done
\`\`\`

> Both kinds.
> Twice.

### TASK-002 · Buy rhubarb
\`\`\`yaml
status: done
claimed_by: null
tags: [market,
  "two words"]
\`\`\`
`,
    tasks: [
      {
        id: "TASK-001",
        title: "Taste: the tarts",
        description: "Both kinds.\nTwice.",
        state: "in_progress",
        priority: "urgent",
        holder: "@baker",
        tags: ["menu", "007"],
        dependsOn: ["TASK-002"],
        fault: undefined,
      },
      { id: "TASK-002", state: "done", holder: undefined, tags: ["market", "two words"], dependsOn: [] },
    ],
    states: ["in_progress", "done"],
  },
  "free-form": {
    text: `# Board
## TASK-001: Taste the tarts
**Status:** In Progress
**Priority:** P1
**Owner:** @baker
**Depends on:** TASK-002 (the rhubarb), TASK-003
**Tags:** \`menu\`, #spring

Both kinds.
\`\`\`yaml
status: an example
\`\`\`
## TASK-002 — Buy rhubarb ✅ COMPLETE
**Status:** todo
**Depends on:** None
## TASK-003 · Hire a van ⏸️ BLOCKED
`,
    tasks: [
      {
        id: "TASK-001",
        title: "Taste the tarts",
        description: "Both kinds.",
        state: "in_progress",
        priority: "high",
        holder: "@baker",
        tags: ["menu", "spring"],
        dependsOn: ["TASK-002", "TASK-003"],
      },
      { id: "TASK-002", title: "Buy rhubarb", state: "done", dependsOn: [] },
      { id: "TASK-003", title: "Hire a van", state: "blocked" },
    ],
    states: ["In Progress", "✅ COMPLETE", "⏸️ BLOCKED"],
  },
  untitled: {
    text: `### TASK-001
status: review
priority: low
tags: [menu]
claimed_by: @baker
> Taste the tarts
> Both kinds.

<!--
### TASK-009
-->
### TASK-002
status: todo
tags: [market, menu]
> Buy rhubarb
`,
    tasks: [
      {
        id: "TASK-001",
        title: "Taste the tarts",
        description: "Both kinds.",
        state: "review",
        priority: "low",
        holder: "@baker",
        tags: ["menu"],
      },
      { id: "TASK-002", title: "Buy rhubarb", holder: undefined, tags: ["market", "menu"] },
    ],
    states: ["review", "todo"],
  },
  checklist: {
    text: `# 项目任务看板：茶店
## 待办
- [ ] 整理价目表 (\`workstreams/price_list\`)
- [-] 打扫仓库
## 等待中
- [ ] 等货
- [x] 换招牌 (\`workstreams/sign\`)
`,
    tasks: [
      { title: "整理价目表", state: "todo", tags: ["price_list"] },
      { title: "打扫仓库", state: "in_progress", tags: [] },
      { title: "等货", state: "blocked" },
      { title: "换招牌", state: "done", tags: ["sign"] },
    ],
    states: [" ", "-", " ", "x"],
  },
};

describe.each(Object.entries(BOARDS))("a %s board", (dialect, { text, tasks, states }) => {
  test.each(["\n", "\r\n", "\r"])("gives its tasks and where their states are, with %j", async (eol) => {
    const board = new Markdown(text.replaceAll("\n", eol));
    const read = readTasks(board);
    expect(read).toMatchObject(tasks.map((task) => ({ ...task, dialect })));
    const at = ({ start, end }) => board.text.slice(start, end);
    expect(read.map(({ spans }) => at(spans.state))).toEqual(states);
    for (const { holder, spans } of read.filter((task) => task.holder)) expect(at(spans.holder)).toContain(holder);
    expect(tagsOn(board)).toEqual(new Set(read.flatMap(({ tags }) => tags)));
  });
});

test("a task with broken YAML says so, and hides no other", async () => {
  const board = new Markdown(BOARDS.structured.text.replace('"@baker"', "@baker"));
  expect(readTasks(board)).toMatchObject([{ fault: "its YAML is not valid" }, { fault: undefined }]);
});

test("whatever lines a board holds, its tasks do not overlap and each holds its own state", async () => {
  const lines = Object.values(BOARDS).flatMap(({ text }) => text.split("\n"));
  await fc.assert(
    fc.asyncProperty(fc.array(fc.constantFrom(...lines), { maxLength: 60, size: "max" }), async (some) => {
      let reached = 0;
      for (const { spans } of readTasks(new Markdown(some.join("\n")))) {
        const { whole, state = whole } = spans;
        const offsets = [reached, whole.start, state.start, state.end, whole.end];
        expect(offsets).toEqual(offsets.toSorted((a, b) => a - b));
        reached = whole.end;
      }
    }),
  );
});

test("plain values are read as the YAML parser reads them", async () => {
  const word = fc.constantFrom("done", "high", "null", "007", "a/b", '"@baker"', "TASK-2");
  const words = fc.array(word, { minLength: 1, maxLength: 3 });
  const list = words.chain((all) => fc.constantFrom(" []", ` [${all.join(", ")}]`, `\n  - ${all.join("\n  - ")}`));
  await fc.assert(
    fc.asyncProperty(word, word, list, async (status, holder, tags) => {
      const yaml = `status: ${status}\nclaimed_by: ${holder}\ntags:${tags}\n\ndepends_on:${tags}\n`;
      const read = (end) => readTasks(new Markdown(`### TASK-1 · T\n\`\`\`yaml\n${yaml}priority: ${end}\n\`\`\`\n`));
      // Single quotes are left to the parser.
      expect(await read('"low"')).toEqual(await read("'low'"));
    }),
  );
});
