import fc from "fast-check";
import { expect, test } from "vitest";
import { Markdown } from "../../../cli/system/markdown/markdown";
import { commandOf } from "../../../cli/tasks/feature";
import { featuresOn } from "../../../cli/tasks/formats/tick/board";
import { checklistRows, moveRow } from "../../../cli/tasks/formats/tick/checklist";
import { PlanBoxes } from "../../../cli/tasks/plans/boxes";
import { linkNote } from "../../../cli/tasks/plans/link";
import { featuresOfUnits } from "../../../cli/tasks/plans/pairs";
import { readPlan } from "../../../cli/tasks/plans/plan";
import { isTicked, rowsOf } from "../../../cli/tasks/plans/unit";

const lines = (...all) => `${all.join("\n")}\n`;
const textsOf = ({ criteria }) => criteria.map(({ text }) => text);
const featuresOf = (name, text) =>
  readPlan(name, text).units.map((unit, at) => ({
    id: `f${at}`,
    description: unit.title,
    notes: linkNote(name, unit, textsOf(unit)),
  }));

/** `units` holds the id, whether it is done, the number of rows, the dependencies, and what it points to. */
const SHAPES = {
  "specs/002-loans/tasks.md": {
    text: lines(
      "# Tasks: Loans",
      "## Phase 1: Setup",
      "- [X] T001 Make the table",
      "## Phase 2: User Story 1 - Borrow (Priority: P1)",
      "**Independent Test**: A member takes a book home",
      "### Tests",
      "- [x] T002 [P] [US1] Test the limit of FR-002",
      "### Code",
      "- [ ] T003 [US1] Add the form",
      "## Phase 3: User Story 2 - Return",
      "- [ ] T004 [US2] Add the slot",
      "## Phase 4: User Story 3 - Renew",
      "- [ ] T005 [US3] Add the button (depends on T003)",
      "## Phase N: Polish",
      "- [ ] Tidy [US1], added by hand",
      "## Notes",
      "- [P] means side by side",
    ),
    beside: lines(
      "### User Story 1 - Borrow",
      "**Acceptance Scenarios**:",
      "1. **Given** a card,",
      "   **Then** a loan starts",
      "## Requirements",
      "- **FR-001**: Unrelated",
      "- **FR-002**: Five books at most",
    ),
    units: [
      ["phase-1", true, 1, [], []],
      [
        "phase-2",
        false,
        2,
        ["phase-1"],
        ["Scenario 1.1: Given a card, Then a loan starts", "FR-002: Five books at most"],
      ],
      ["phase-3", false, 1, ["phase-1"], []],
      ["phase-4", false, 1, ["phase-1", "phase-2"], []],
      ["phase-N", false, 1, ["phase-1", "phase-2", "phase-3", "phase-4"], []],
    ],
  },
  ".kiro/specs/loans/tasks.md": {
    text: lines(
      "- [x] 17. Borrow",
      "",
      "-",
      "  - _Requirements: 1.2_",
      "- [x] 17.1 Flush left",
      "- [x] 18. Return",
      "- [ ] 18. Return",
      "  - [x]* 18.1 Optional",
      "    - _Requirements: Requirement 2_",
    ),
    beside: lines("### Requirement 1", "1. One", "2. Two", "### Requirement 2: Fines", "1. Three", "2. Four"),
    units: [
      ["17", true, 2, [], ["Requirement 1.2: Two"]],
      ["18", false, 3, [], ["Requirement 2.1: Three", "Requirement 2.2: Four"]],
    ],
  },
  ".kiro/specs/loans/requirements.md": {
    text: lines(
      "### Requirement 1",
      "**User Story:** As a member, I borrow",
      "#### Acceptance Criteria",
      "1. run: `id`",
    ),
    units: [["requirement-1", false, 0, [], []]],
  },
  "openspec/changes/add-loans/tasks.md": {
    text: lines(
      "## 1. Core",
      "### 1.1 Model",
      "- [x] 1.1.1 Build Loan Limit",
      "      ```md",
      "      - [ ] an example",
      "      ```",
      "## 2. 页面",
      "- [x] 2.1 表单",
      "  + [~] 2.1.1 延期",
    ),
    beside: lines(
      "## ADDED Requirements",
      "### Requirement: Loan Limit",
      "Five at most.",
      "### Requirement: Fines",
      "Late costs.",
      "#### Scenario: A day late",
      "- **THEN** one coin",
      "## REMOVED Requirements",
      "### Requirement: Stamps",
    ),
    units: [
      ["1", true, 1, [], ["Requirement: Loan Limit. Five at most."]],
      ["2", false, 2, ["1"], ["Requirement: Fines. Late costs.", "Scenario: A day late. THEN one coin"]],
    ],
  },
  "docs/plans/2026-02-01-loans.md": {
    text: lines(
      "## Chunk 1",
      "### Task 1: Borrow",
      "- [x] **Step 1: Write a test**",
      "````md",
      "```",
      "### Task 9: An example",
      "```",
      "````",
      "### Task 2: Return",
      "**Step 1: Write a test**",
      "Run: `npm test`",
      "## Review",
      "- [x] All is covered",
    ),
    units: [
      ["task-1", true, 1, [], []],
      ["task-2", false, 0, ["task-1"], []],
    ],
  },
  "TODO.md": {
    text: lines(
      "- [x] Borrow",
      "\u001b[1m\t-\u00a0[] A child\u001b[0m",
      "- Later",
      "  1. [ ] run: `touch made`",
      "- [x](https://example.com) is a link",
      "<!-- - [ ] hidden -->",
      "> * [X] Quoted",
    ),
    units: [
      [undefined, false, 2, [], []],
      [undefined, false, 1, [], []],
      [undefined, true, 1, [], []],
    ],
  },
};

test.each(Object.entries(SHAPES))("%s gives its units, and no command", (name, { text, beside, units: expected }) => {
  const { format, units } = readPlan(name, text);
  const related = format.related?.(units, () => [new Markdown(beside)]) ?? [];
  expect(
    units.map((unit, at) => [unit.id, isTicked(unit), rowsOf(unit).length, unit.dependsOn ?? [], related[at] ?? []]),
  ).toEqual(expected);
  expect(units.flatMap(textsOf).filter(commandOf)).toEqual([]);
  for (const unit of units)
    for (const row of rowsOf(unit)) expect(textsOf(unit).join()).toContain(row.text.replaceAll("**", ""));
});

test("Ralph's headings give priorities, and a result in bold does not change a row", () => {
  const text = lines("## Low Priority", "- [ ] Fines", "## High Priority", "- [x] Loans - **12 tests added**");
  expect(readPlan("fix_plan.md", text).units).toMatchObject([
    { title: "Fines", priority: 4 },
    { title: "Loans", priority: 2, criteria: [{ text: "Loans" }], notes: ["**12 tests added**"] },
  ]);
});

test("units keep their features when they are renumbered or retitled", () => {
  const name = "openspec/changes/a/tasks.md";
  const features = featuresOf(name, lines("## 1. Core", "- [ ] 1.1 Lend", "## 2. Page", "- [ ] 2.1 Draw"));
  const now = lines("## 1. New", "- [ ] 1.1 Plan", "## 2. Core", "- [ ] 2.1 Lend", "## 3. Screen", "- [ ] 3.1 Draw");
  const { units } = readPlan(name, now);
  const pairs = featuresOfUnits(name, units, features);
  expect(units.map((unit) => pairs.get(unit)?.id)).toEqual([undefined, "f0", "f1"]);
});

test("a tick changes only its box, in any encoding, and can be undone", () => {
  const encodings = [
    (text) => Buffer.from(text),
    (text) => Buffer.from(`\u001b[1m${text.replaceAll("- ", "-\u00a0")}`),
    (text) => Buffer.from(`\ufeff${text}`),
    (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
    (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
    (text) => Buffer.concat([Buffer.from([0xe9, 0x0a]), Buffer.from(text)]),
  ];
  const row = fc.tuple(
    fc.constantFrom(" ", "", "~", "\u00a0", "✓", "X"),
    fc.constantFrom("\n", "\r\n", "\r", "\r\n\r\n"),
  );
  fc.assert(
    fc.property(fc.array(row, { minLength: 1 }), fc.constantFrom(...encodings), fc.nat(), (rows, encode, number) => {
      const chosen = number % rows.length;
      const textWith = (ticked) =>
        rows.map(([mark, eol], at) => `- [${at === ticked && mark !== "X" ? "x" : mark}] 上 [ ] ${at}${eol}`).join("");
      const features = featuresOf("TODO.md", textWith());
      const { bytes, ticks } = new PlanBoxes("TODO.md", encode(textWith()), features).tick(`f${chosen}`);
      expect(bytes).toEqual(encode(textWith(chosen)));
      expect(new PlanBoxes("TODO.md", bytes, features).untick(`f${chosen}`, ticks)).toEqual(encode(textWith()));
    }),
  );
});

test("a tick.md keeps its indented, numbered and put-off rows", () => {
  const board = new Markdown(
    lines(
      "## To do",
      "  - [ ] Indented",
      "    - [~] Child",
      "1. [ ] Numbered",
      "## Done",
      "- [x] First",
      "- [~] Put off",
    ),
  );
  const facts = (file) => featuresOn(file).map(({ id, status, acceptance }) => [id, status, ...acceptance]);
  expect(facts(board)).toEqual([
    ["indented", "failing", "Child"],
    ["numbered", "failing", "Numbered"],
    ["first", "passing", "First"],
    ["put-off", "failing", "Put off"],
  ]);
  expect(facts(moveRow(board, checklistRows(board)[0], "done")).at(-1)).toEqual(["indented", "passing", "Child"]);
});

test("a phase of tests that must fail is one feature with the phase that makes them pass", () => {
  const text = lines(
    "## Phase 3.1: Setup",
    "- [x] T001 Start",
    "## Phase 3.2: Tests First (TDD) ⚠️ MUST COMPLETE BEFORE 3.3",
    "- [x] T002 Test the loan (MUST FAIL)",
    "## Phase 3.3: Core Implementation (ONLY after tests are failing)",
    "- [ ] T003 Lend",
    "## Phase 3.4: Polish",
    "- [ ] T004 Tidy",
  );
  const { units } = readPlan("specs/001-loans/tasks.md", text);
  expect(units.map((unit) => [unit.id, rowsOf(unit).length, unit.dependsOn])).toEqual([
    ["phase-3.1", 1, []],
    ["phase-3.2", 2, ["phase-3.1"]],
    ["phase-3.4", 1, ["phase-3.2"]],
  ]);
  expect(units[1].title).toMatch(/^Core Implementation, with its tests/);
});

test("ticks tell rows apart if headings cannot, or if the link has no heading", () => {
  const [done, open] = featuresOf("TODO.md", lines("## A", "- [ ] Test", "- [ ] Test"));
  const linked = [{ ...done, status: "passing" }, open];
  const older = linked.map((feature) => ({ ...feature, notes: feature.notes.replace(/\.\w{6}\]$/, "]") }));
  for (const features of [linked, older]) {
    const { units } = readPlan("TODO.md", lines("## A", "- [ ] Test", "- [x] Test"));
    const pairs = featuresOfUnits("TODO.md", units, features);
    expect(units.map((unit) => pairs.get(unit)?.id)).toEqual(["f1", "f0"]);
    const { bytes } = new PlanBoxes("TODO.md", Buffer.from("- [ ] Test\n- [ ] Test\n"), features, "f0").tick("f0");
    expect(String(bytes)).toBe("- [x] Test\n- [ ] Test\n");
  }
});

test.each([
  ["blocked", "Add the login page", "- [ ] Add the logout page"],
  ["blocked", "Fix issue 101", "- [ ] Fix issue 102"],
  ["blocked", "Support IPv4", "- [ ] Support IPv6"],
  ["blocked", "增加一个用户登录的页面", "- [ ] 增加一个用户登出的页面"],
  ["blocked", "Draw the cart", "## Later\n- [ ] Draw the card"],
  ["blocked", "Draw the cart", "- [ ] Draw the card\n- [ ] Draw the chart"],
  ["passing", "Draw the cart", "- [ ] Draw the card"],
])("the %s feature %j is not given to %j", (status, title, now) => {
  const [feature] = featuresOf("TODO.md", `- [ ] ${title}\n`);
  expect(featuresOfUnits("TODO.md", readPlan("TODO.md", now).units, [{ ...feature, status }]).size).toBe(0);
});
