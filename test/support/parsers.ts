import { readAnswer } from "../../cli/gate/review/answer";
import { countTests, missingTool } from "../../cli/gate/runners/counts";
import { failedTests, failureExcerpt } from "../../cli/gate/runners/failures";
import { findContainer } from "../../cli/setup/import/container";
import { readItem } from "../../cli/setup/import/item";
import { parseLeniently } from "../../cli/setup/import/json-list";
import { mergeSource } from "../../cli/setup/import/merge";
import { decodeLeniently } from "../../cli/setup/import/source";
import { parseTask } from "../../cli/setup/import/task-files";
import { Markdown } from "../../cli/system/markdown/markdown";
import { inert } from "../../cli/system/markdown/values";
import { shellWrites } from "../../cli/system/shell-writes";
import { oneLine } from "../../cli/system/text";
import { featuresOn, tagsOn } from "../../cli/tasks/formats/tick/board";
import { formatEntry, parseEntry } from "../../cli/tasks/log";
import { correctionsIn } from "../../cli/team/files/corrections";
import { statusFields } from "../../cli/workstreams/files/status";
import { threadsOf } from "../../cli/workstreams/files/thread";

function importList(text) {
  const root = parseLeniently(
    decodeLeniently(Buffer.from(text), "list", () => {}),
    "list",
  );
  const items = findContainer(root, "list").entries.map(readItem);
  return mergeSource({ name: "list", native: false, items, warnings: [] }, [], () => false);
}

const COMMON = [" ", "\t", "\n", "\r", "a", "1", '"', "'", "\\", "-", ":", "[", "\u001b", "\ud800", "界"];
const parser = (read, frames, pieces) => ({ read, frames, pieces: [...COMMON, ...pieces] });

/** Each parser, with the `frames` that lead into its corners, where § stands for the text, and its grammar's `pieces`. */
export const PARSERS = {
  terminal: parser(oneLine, ["§", "\u001b[§", "\u001b]§"], ["\u001b[", "\u001b]", "\u0007", ";"]),
  log: parser(
    (text) => parseEntry(text) && formatEntry({ timestamp: "2026-01-01", type: "STEP", summary: text }),
    ["§", "2026-01-01 STEP §", '2026-01-01 STEP summary="§'],
    [" note=", ' goal="', '\\"', "\\u0041", "="],
  ),
  markdown: parser(
    (text) => {
      const file = new Markdown(text);
      return [statusFields(file), threadsOf(file), correctionsIn(file), inert(text)];
    },
    ["§", "Next: §x", "## Next\n§x", "Blockers:\n- §x", "thread_id: §x", "---\n§\n---\n"],
    ["`", "```\n", "<!--", "-->", "# a\n", "## Next\n", "Next: a\n", "- a\n", "**", " | ", "~"],
  ),
  tick: parser(
    (text) => [featuresOn(new Markdown(text)), tagsOn(new Markdown(text))],
    [
      "§",
      "- [ ] a§x",
      "### T-1 §x",
      "### T-1 a\n- Status: §x\n",
      "### T-1 a\n- Status: todo\n- Tags: §x\n",
      "### T-1 a\n```yaml\nstatus: todo\ntags: §x\n```\n",
      "### T-1 a\n```yaml\nstatus: todo\nhistory:\n  - note: a\n§\n```\n",
      "### T-1 a\n```yaml\nstatus: todo\n```\n> §x",
    ],
    ["- [ ] a\n", "### T-1 a\n", "```yaml\nid: a\n```\n", "a,", "{", "- ", "a: b\n", "*a ", "(", "`", "#", "> a\n"],
  ),
  "test output": parser(
    (output) => [
      countTests(output),
      failedTests(output, "/work"),
      failureExcerpt(output),
      missingTool({ ended: "exited", exitCode: 127, output }),
    ],
    ["§", "Tests: §x", "  1) §x", "FAILED §x"],
    ["1 passed, ", "not ok 1 - a\n", "Ran 1 test in 1s\n", "--- PASS: a (0s)\n", "# tests 1\n", "[a] ", "_", ".py::"],
  ),
  "reviewer answer": parser(
    (text) => readAnswer(text, { prompt: "Review this.", indexes: [1], locate: (citation) => citation }),
    ["§", "met§x", '{"criteria":[§{}]}', '{"vetoes":[§0]}', '{"criteria":[{"index":§}]}', '{"summary":"§"}'],
    ["{", "}", "]", '{"', '{"a":', '{"a":1}', '{"met":true},', '{"toString":1}', '{"criteria":[]}', "null,"],
  ),
  "imported list": parser(
    importList,
    [
      "§",
      '[§{"title":"a"}]',
      '[{§"title":"a"}]',
      '[{"title":"a§x"}]',
      '[{"title":"a","id":"§x","status":"§x"}]',
      '[{"title":"a","dependencies":"§x","steps":"§x"}]',
    ],
    ["{", "]", '"a",', '"a":1,', '{"id":1,"title":"a"},', '"__proto__":{},', "/*", "\\n", ",", ".", "null,"],
  ),
  "task file": parser(
    (text) => parseTask(text, "task"),
    ["§", "---§", "---\n§\n---\n", "# §x", "## Acceptance criteria\n- a\n§"],
    ["---", "- ", "{", "a: b\n", "&a ", "*a ", "  a\n", "```\n"],
  ),
  shell: parser(
    (text) => shellWrites(text, "/work"),
    ["§", "rm §", "cat <<§", "cat <<A\n§", 'echo > "§'],
    ["<<a ", "<<a\n", "<", ">", "(", ";", "cd a;", ">a ", "cd a;>a;", "#", "a="],
  ),
};
