import * as look from "../../board/look";
import { STATE_LABELS } from "../../board/view";
import type { ListOptions } from "../../features/look";
import { brief, someOf } from "../../system/text";
import { problemLines } from "../render/backlog";
import { bold, type Lines, nextStep, section, warnings } from "../render/style";
import { perform } from "../verb";
import type { BoardAction } from "./verbs";

export const status: BoardAction = (verb, root) =>
  perform(verb, (session) => look.status(session, root), {
    text: ({ summary, pending, problems, warnings, next }) =>
      verb.opts().quiet
        ? [summary]
        : [
            `${summary}.`,
            unreadableLines(warnings),
            section(
              "Open",
              pending.map(({ id, detail }) => brief(`${id} ${detail}`, 200)),
              10,
              "foreman list",
            ),
            problemLines(problems),
            nextStep(next),
          ],
  });

export const list: BoardAction = (verb, root) => {
  const { limit, ...filter } = verb.opts<ListOptions & { limit: number }>();
  return perform(verb, () => look.list(root, filter), {
    text: ({ features, warnings }) => {
      const rows = features.slice(0, limit).map((task) => ({ ...task, assignee: task.assignee ?? "-" }));
      const column = (key: "standing" | "id" | "assignee", row: (typeof rows)[number]): string =>
        brief(row[key]).padEnd(Math.max(...rows.map((each) => brief(each[key]).length)));
      return [
        features.length === 0 && "No tasks.",
        rows.map((row) =>
          [column("standing", row), column("id", row), column("assignee", row), brief(row.description, 60)].join("  "),
        ),
        features.length > limit &&
          `… and ${features.length - limit} more: narrow it with --status or --module, or raise --limit.`,
        unreadableLines(warnings),
        nextStep("foreman show <task>"),
      ];
    },
  });
};

export const show: BoardAction = (verb, root) =>
  perform(verb, (session) => look.show(session, root, verb.args[0] ?? ""), {
    text: ({ feature: task, dependants, pending, report, conclusion, next }) => [
      `${bold(brief(task.id, 200))}: ${brief(task.description, 2000)}`,
      [
        task.standing === task.state ? task.state : `${task.state} (${STATE_LABELS[task.standing]})`,
        `${task.tier} tier`,
        `P${task.priority}`,
        task.assignee ? brief(task.assignee) : [],
        task.attempt ? `attempt ${brief(task.attempt)}` : [],
      ]
        .flat()
        .join(", "),
      pending && `It ${brief(pending.detail, 300)}.`,
      `Folder: ${task.folder}`,
      task.dependsOn.length > 0 && `Depends on: ${someOf(task.dependsOn, 20)}`,
      dependants.length > 0 && `Needed by: ${someOf(dependants, 20)}`,
      section(
        "Criteria",
        task.acceptance.map((criterion, at) => `${at + 1}. ${brief(criterion, 2000)}`),
        100,
        "--json",
      ),
      section(
        "Where it stands",
        conclusion.map((line) => brief(line, 600)),
      ),
      report &&
        section(`Latest report (${report.name})`, [
          `${report.result}${report.auditor ? `, by ${brief(report.auditor)}` : ""}${report.isCurrent ? "" : ", of an earlier attempt"}`,
          ...report.remarks.map((remark) => brief(remark, 600)),
        ]),
      nextStep(next),
    ],
  });

function unreadableLines(messages: readonly string[]): Lines {
  return warnings(messages.length > 0 ? [`${someOf(messages, 3)} \`foreman doctor\` has the remedy.`] : []);
}
