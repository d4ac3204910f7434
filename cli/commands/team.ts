import type { Command } from "commander";
import type { Listed } from "../operations/team/list";
import type { Added, Duties } from "../operations/team/set-up";
import { count, shellWord, someOf } from "../system/text";
import { brief, type Lines, nextStep, section } from "./render/style";
import { teamSchedule } from "./team-schedule";
import { perform, withSubverbs } from "./verb";

export function team(program: Command): void {
  const parent = withSubverbs(program.command("team")).description("the agents who work here");
  parent
    .command("add <name>")
    .description("add an agent to a team or a robot to a board; run again, it updates")
    .option("--role <role>", "what it does; for a robot: sponsor, planner, executor, supervisor, auditor or gatekeeper")
    .option("--writes <paths...>", "the files that it alone writes, from the team's root")
    .option("--reads <paths...>", "the files that it needs from others")
    .option("--schedule <cron>", "when it runs, in the user's time zone")
    .action((name: string, duties: Duties, verb: Command) =>
      perform(verb, async (caller) => (await import("../operations/team/set-up")).addMember(caller, name, duties), {
        text: addedLines,
      }),
    );
  parent
    .command("list")
    .description("show each member's name card, schedule and last output")
    .action((_: object, verb: Command) =>
      perform(verb, async (caller) => (await import("../operations/team/list")).listTeam(caller), {
        text: ({ members }) => [
          section(count(members.length, "member"), members.map(memberLines), 50, "--json"),
          nextStep(members.length > 0 ? "foreman context --as <name>" : "foreman team add <name>"),
        ],
      }),
    );
  teamSchedule(parent);
}

function addedLines(added: Added): Lines {
  const { name, roles, path, written } = added;
  return [
    roles ? `${name} is the ${roles.join(" and ")}, with its inbox in ${path}/.` : `${name} is on the team, in ${path}/.`,
    written.length > 0 && `Wrote ${someOf(written)}`,
    dutyLine(added),
    nextStep(`foreman ${roles ? "next" : "context"} --as ${shellWord(name)}`),
  ];
}

function memberLines(member: Listed): string {
  const { name, role, card } = member;
  const title = [card.emoji, name, card.name && card.name !== name && `(${card.name})`].filter(Boolean).join(" ");
  const about = [role, card.vibe].filter(Boolean).join("; ");
  return [brief(about ? `${title}: ${about}` : title, 200), dutyLine(member)].filter(Boolean).join("\n    ");
}

function dutyLine({ schedule, writes = [], reads = [] }: Duties): string | false {
  const parts = [
    schedule && `runs at ${brief(schedule)}`,
    writes.length > 0 && `writes ${someOf(writes)}`,
    reads.length > 0 && `reads ${someOf(reads)}`,
  ].filter(Boolean);
  return parts.length > 0 && parts.join("; ");
}
