import type { Command } from "commander";
import type { Impact } from "../features/impact";
import type { Session } from "../project/session";
import { brief, count, someOf } from "../system/text";
import { command, type Lines, nextStep, section } from "./render/style";
import { perform } from "./verb";

export function impact(program: Command): void {
  program
    .command("impact <id>")
    .summary("show what a change to a feature could break")
    .description("show what a change to a feature could break: its dependants, and features that share its files")
    .option("--mark", "set the passing ones to needs_review, which removes their receipts")
    .action((id: string, options: { mark?: boolean }, verb: Command) =>
      perform(verb, async (session) => (await import("../features/impact")).impact(session, { ...options, id }), {
        text,
      }),
    );
}

function text({ feature, affected, marked }: Impact, session: Session): Lines {
  const passing = affected.filter(({ status }) => status === "passing").length;
  const toMark = `${command(session, "verify")}, or, to send them all through the gate again: ${command(session, "impact", feature)} --mark`;
  return [
    `${brief(feature)} affects ${count(affected.length, "feature")}${passing > 0 ? `, ${passing} of them passing` : ""}.`,
    section(
      "Affected",
      affected.map(({ id, status, reason }) => `${brief(id)} (${status}): ${brief(reason, 200)}`),
      30,
      "--json has all",
    ),
    marked.length > 0 && ["", `Set to needs_review: ${someOf(marked, 10)}.`],
    nextStep(passing > marked.length ? toMark : command(session, "next")),
  ];
}
