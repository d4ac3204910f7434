import { Failure } from "../../system/errors";
import { brief, count, shellWord } from "../../system/text";
import { command, nextStep, warnings } from "../render/style";
import { perform } from "../verb";
import type { BoardAction } from "./verbs";

export const add: BoardAction = async (verb, root) => {
  const [slug, title] = verb.args;
  if (slug === undefined || title === undefined)
    throw new Failure(
      "invalid",
      "A task needs a slug and a title.",
      'foreman add <slug> "<title>" --accept "<criterion>"',
    );
  const { addTask } = await import("../../board/add");
  return perform(verb, (session) => addTask(root, session, slug, title, verb.opts()), {
    text: ({ feature, warnings: cautions }) => [
      `Added ${feature.id}: ${count(feature.acceptance.length, "criterion", "criteria")}, priority P${feature.priority}.`,
      `Its inputs go in ${feature.path}/input/`,
      warnings(cautions),
      nextStep(`the planner runs foreman assign ${shellWord(feature.id)} --auto`),
    ],
  });
};

export const fail: BoardAction = async (verb, root) => {
  const { failTask } = await import("../../board/actions");
  return perform(verb, (session) => failTask(root, session, verb.args[0], verb.opts().reason), {
    text: ({ feature }, session) => [
      `${feature.id} is now failed. The planner assigns it again, or cancels it.`,
      nextStep(command(session, "next")),
    ],
  });
};

export const deprecate: BoardAction = async (verb, root) => {
  const { cancelTask } = await import("../../board/actions");
  return perform(verb, (session) => cancelTask(root, session, verb.args[0] ?? "", verb.opts().reason), {
    text: ({ feature }, session) => [`${feature.id} is archived as cancelled.`, nextStep(command(session, "status"))],
  });
};

export const note: BoardAction = async (verb, root) => {
  const { noteOnTask } = await import("../../board/actions");
  return perform(verb, (session) => noteOnTask(root, session, verb.opts().feature, verb.args.join(" ")), {
    text: ({ feature }, session) => [`Noted on ${brief(feature, 200)}.`, nextStep(command(session, "next"))],
  });
};
