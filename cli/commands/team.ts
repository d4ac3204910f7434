import { type Command, Option } from "commander";
import { brief, count, shellWord, someOf } from "../system/text";
import { commandIn } from "../tasks/report-model";
import type { Added, MemberSettings } from "../team/add";
import { ago } from "../team/files/freshness";
import type { ListedMember } from "../team/list";
import type { Removed } from "../team/remove";
import type { Plan, ScheduleOptions } from "../team/schedule/schedule";
import type { Tidied } from "../team/tidy";
import { nonEmptyText } from "./notify";
import { type Lines, nextStep, section } from "./render/style";
import { perform, withSubverbs } from "./verb";

export function team(program: Command): void {
  const parent = withSubverbs(program.command("team")).description("the agents who work here");
  parent
    .command("add <name>")
    .description("add a member, change one, or bring one back")
    .option(
      "--role <role>",
      "what it does, or its role on the board: sponsor, planner, executor, supervisor, auditor or gatekeeper",
    )
    .option("--writes <paths...>", "the files that it alone writes, from the team's root")
    .option("--reads <paths...>", "the files that it needs from others")
    .option("--schedule <cron>", "when it runs, in the user's time zone")
    .action((name: string, duties: MemberSettings, verb: Command) =>
      perform(verb, async (session) => (await import("../team/add")).addMember(session, name, duties), {
        text: addedLines,
      }),
    );
  parent
    .command("remove <name>")
    .description("take a member off the team, and keep its memory")
    .action((name: string, _: object, verb: Command) =>
      perform(verb, async (session) => (await import("../team/remove")).removeMember(session, name), {
        text: removedLines,
      }),
    );
  parent
    .command("list")
    .description("show each member's name, role, schedule and last output")
    .action((_: object, verb: Command) =>
      perform(verb, async (session) => (await import("../team/list")).listTeam(session), {
        text: ({ members, removed }) => [
          section(count(members.length, "member"), members.map(memberLines), 50, "--json"),
          removed.length > 0 && `Removed: ${someOf(removed)}`,
          nextStep(members.length > 0 ? "foreman context --as <name>" : "foreman team add <name>"),
        ],
      }),
    );
  parent
    .command("tidy")
    .summary("archive old daily logs, and list what keeps coming back")
    .description("archive old daily logs, and list the corrections and refusals that keep coming back")
    .option("-d, --dry-run", "move nothing")
    .action((options: { dryRun?: boolean }, verb: Command) =>
      perform(verb, async (session) => (await import("../team/tidy")).tidy(session, options), {
        text: tidiedLines,
      }),
    );
  teamSchedule(parent);
}

function addedLines(added: Added): Lines {
  const { name, role, roles, path, robotPath, written } = added;
  const onBoard = roles?.join(" and ");
  return [
    `${name} is ${added.restored ? "back " : ""}on the team, in ${path}/${role && role !== onBoard ? `: ${brief(role, 200)}` : "."}`,
    added.startedBoard && "Started a board.",
    onBoard && `${name} is the ${onBoard}, with its inbox in ${robotPath}/.`,
    (added.offBoard || onBoard === "") &&
      "It has no role on the board. For one, give --role sponsor, planner, executor, supervisor, auditor or gatekeeper.",
    written.length > 0 && `Wrote ${someOf(written)}`,
    dutyLine(added),
    added.restored && added.schedule && "To give it its job again: foreman team schedule --apply",
    nextStep(
      added.needsProject
        ? "add the other members, then foreman project new <name>"
        : `foreman ${onBoard ? "next" : "context"} --as ${shellWord(name)}`,
    ),
  ];
}

function removedLines({ name, kept, tasks, claims, schedule, readers }: Removed): Lines {
  const taskLines = tasks.map(({ id, state, held }) =>
    held
      ? `${id} is ${state}, and waits until you take it back: foreman release ${shellWord(id)} -r "<why>"`
      : `${id} is ${state}, and goes on without ${name}`,
  );
  const claimLines = claims.map(({ feature, folder }) => {
    const release = commandIn(folder === "." ? undefined : folder, `foreman release ${shellWord(feature)}`);
    return `${feature} stays claimed until you free it: ${release}`;
  });
  return [
    `${name} is off the team, and gets no new work. Its memory and other files stay in ${kept.join("/ and ")}/.`,
    tasks.length > 0 ? section("Its open tasks", taskLines, 20, "--json") : "It has no open task on a board.",
    section("Its claims", claimLines, 20, "--json"),
    schedule
      ? `Its job (${brief(schedule)}) still starts until you run \`foreman team schedule --apply\`, or delete its line from your crontab.`
      : "It has no schedule.",
    readers.length > 0 && `Nobody now writes what it wrote for ${someOf(readers)}.`,
    `To undo this: foreman team add ${shellWord(name)}`,
  ];
}

function memberLines(member: ListedMember): string {
  const { name, roles, description, card, lastOutput } = member;
  const title = [card.emoji, name, card.name && card.name !== name && `(${card.name})`].filter(Boolean).join(" ");
  const about = [...new Set([roles.join(" and "), description, card.vibe])].filter(Boolean).join("; ");
  const output = lastOutput ? `last output ${ago(Date.parse(lastOutput))}` : "no output yet";
  return [brief(about ? `${title}: ${about}` : title, 200), dutyLine(member), output].filter(Boolean).join("\n    ");
}

function dutyLine({ schedule, writes = [], reads = [] }: MemberSettings): string | false {
  const parts = [
    schedule && `runs at ${brief(schedule)}`,
    writes.length > 0 && `writes ${someOf(writes)}`,
    reads.length > 0 && `reads ${someOf(reads)}`,
  ].filter(Boolean);
  return parts.length > 0 && parts.join("; ");
}

function tidiedLines({ archived, candidates, dryRun }: Tidied): Lines {
  const lines = (wanted: string): string[] =>
    candidates
      .filter(({ kind }) => kind === wanted)
      .map(
        ({ text, times, among, belongs }) =>
          `${brief(text, 200)} (${times} times: ${someOf(among, 3)}; for ${belongs})`,
      );
  return [
    archived.length > 0
      ? `${dryRun ? "Would move" : "Moved"} ${count(archived.length, "old log")} to memory/archive/, where a search still finds them.`
      : "No log is old enough to archive.",
    section("Corrections that keep coming back", lines("correction"), 10, "--json"),
    section("Refusals that keep coming back", lines("refusal"), 10, "--json"),
    candidates.length > 0 && nextStep('foreman remember "<the rule>" --as <name>, with --lesson or --team'),
  ];
}

function teamSchedule(team: Command): void {
  team
    .command("schedule")
    .summary("print the commands that schedule the team")
    .description("print the OpenClaw commands that schedule the team, and a crontab line that watches it")
    .option("--apply", "run the OpenClaw commands")
    .addOption(
      new Option("--crontab [command]", "print crontab lines that start each member with this command")
        .preset("claude -p")
        .argParser(nonEmptyText)
        .conflicts("apply"),
    )
    .option("--notify <command>", "what the watchdog runs when something is wrong", nonEmptyText)
    .action((options: ScheduleOptions, verb: Command) =>
      perform(verb, async (session) => (await import("../team/schedule/schedule")).schedule(session, options), {
        text: (plan) => [
          plan.warnings.map((warning) => `# Warning: ${warning}`),
          options.crontab ? asCrontab(plan) : options.apply ? applied(plan) : asScript(plan),
          !options.notify && "# The watchdog relies on cron's mail. To be told another way, add --notify COMMAND.",
        ],
      }),
    );
}

/** Every line is a command or a comment, so that a shell can run it. */
function asScript({ commands, watchdog }: Plan): Lines {
  return [
    "# `foreman team schedule --apply` runs these, and skips the agents that OpenClaw has.",
    "# It also keeps the name in each IDENTITY.md, which `openclaw agents add` replaces with the agent's id.",
    commands,
    "",
    "# A watchdog inside OpenClaw would stop with it. Add this one with `crontab -e`:",
    `#   ${watchdog}`,
  ];
}

function applied({ members, watchdog }: Plan): Lines {
  return [
    `Scheduled in OpenClaw: ${members.join(", ") || "nobody"}.`,
    "",
    "A watchdog inside OpenClaw would stop with it. Add this one with `crontab -e`:",
    watchdog,
  ];
}

function asCrontab({ zone, commands, watchdog }: Plan): Lines {
  return [
    "# Add these with `crontab -e`.",
    zone && [
      "# A cron that ignores CRON_TZ, as Debian's and macOS's do, needs the machine in this zone.",
      `CRON_TZ=${zone}`,
    ],
    commands,
    "",
    "# The watchdog:",
    watchdog,
  ];
}
