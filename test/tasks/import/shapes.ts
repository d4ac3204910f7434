const BORROW = "Lend a book";
const RETURN = "归还图书";
const pair = (first, second) => [first, second];
const plain = pair({ title: BORROW, status: "done" }, { title: RETURN, status: "todo" });
const tasks = pair(
  { id: 1, title: BORROW, testStrategy: "The loan is listed", status: "done", subtasks: [{ id: 1, title: "Scan" }] },
  { id: "2", title: RETURN, status: "in-progress", dependencies: ["1"] },
);

export const DESCRIPTIONS = [BORROW, RETURN];

/** Each holds the same two items, of which the first is ticked. */
export const SHAPES = {
  "a bare array": pair(
    { category: "functional", description: BORROW, steps: ["Step 1: Scan the card"], passes: true },
    { category: "style", description: RETURN, steps: [] },
  ),
  "features beside phases": {
    phases: [{ id: 1, name: "Desk", description: "The front desk" }],
    features: pair({ name: BORROW, state: "Complete" }, { feature: RETURN, state: "Incomplete" }),
  },
  "user stories": {
    branchName: "ralph/loans",
    userStories: pair(
      { id: "US-001", title: BORROW, acceptanceCriteria: ["The loan is listed"], priority: 1, passes: true },
      { id: "US-002", title: RETURN, priority: 2, passes: false },
    ),
  },
  "a tag with tasks": { master: { tasks, metadata: { created: "2025-01-01" } } },
  "a tag that is an array": { master: tasks },
  "tasks without tags": { tasks },
  "features in phases": { phases: plain.map((item, at) => ({ name: `Phase ${at}`, features: [item] })) },
  "features with subtasks": { features: tasks },
  "a map by id": { features: { lend: plain[0], back: plain[1] } },
  "a spread array": { ...plain },
  "a spread array with a date": { ...plain, updated: "2025-01-01" },
  "behaviours, with an id on one": pair(
    { id: 7, behavior: BORROW, testSteps: ["Scan"], status: "pass" },
    { user_visible_behavior: RETURN, verification: "The shelf has it", status: "not_started" },
  ),
};
