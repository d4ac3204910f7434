import type { Message } from "../../board/files/events";
import { type Next, nextTask } from "../../board/next";
import type { Session } from "../../project/session";
import { brief } from "../../system/text";
import { EXIT } from "../exit";
import { bold, command, type Lines, nextStep, section, warnings } from "../render/style";
import { perform } from "../verb";
import type { BoardAction } from "./verbs";

export const next: BoardAction = (verb, root) => {
  const { dryRun = false, quiet } = verb.opts();
  return perform(verb, (session) => nextTask(root, session, verb.args[0], dryRun), {
    text: (result, session) => [
      section(
        "Messages",
        result.events.map((event) => messageLine(event)),
        result.events.length,
      ),
      result.events.length > 0 && "",
      quiet && "feature" in result
        ? brief(`${result.feature.id}: ${result.feature.description}`, 300)
        : text(result, session, dryRun),
    ],
    exit: (result) => ("waiting" in result ? EXIT.waiting : EXIT.ok),
  });
};

function messageLine({ type, task, from, detail }: Message): string {
  return brief([type, task, from && `from ${from}`].filter(Boolean).join(" ") + (detail ? `: ${detail}` : ""), 400);
}

function text(result: Next, session: Session, dryRun: boolean): Lines {
  if (!("feature" in result)) {
    if (result.complete) return ["No task is open.", nextStep(result.next)];
    return [
      `Work remains, but no task waits in ${session.agent ? "your" : "any"} inbox.`,
      nextStep(command(session, "status")),
    ];
  }
  const { id, description, acceptance, attempt, path, output } = result.feature;
  return [
    `${dryRun ? "Up next is" : result.resumed ? "Resumed" : "Claimed"} ${bold(brief(id, 200))} (attempt ${attempt}): ${brief(description, 500)}`,
    `Read ${path}/task.md, and put what you make in ${output}`,
    section(
      "Criteria",
      acceptance.map((criterion, at) => `${at + 1}. ${brief(criterion, 400)}`),
      15,
      command(session, "show", id),
    ),
    section(
      "Latest notes",
      result.notes.map((line) => brief(line, 300)),
    ),
    "",
    warnings(result.warnings),
    `If it cannot be done: ${command(session, "fail", id)} -r "<why>"`,
    nextStep(dryRun ? command(session, "next", id) : `do it, then ${command(session, "submit", id)} -n "<summary>"`),
  ];
}
