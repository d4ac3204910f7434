import { type Command, Option } from "commander";
import type { Plan, ScheduleOptions } from "../team/schedule/schedule";
import { someText } from "./notify";
import type { Lines } from "./render/style";
import { perform } from "./verb";

export function teamSchedule(team: Command): void {
  team
    .command("schedule")
    .summary("print the commands that schedule the team")
    .description("print the OpenClaw commands that schedule the team, and a crontab line that watches it")
    .option("--apply", "run the OpenClaw commands")
    .addOption(
      new Option("--crontab [command]", "print crontab lines that start each member with this command")
        .preset("claude -p")
        .argParser(someText)
        .conflicts("apply"),
    )
    .option("--notify <command>", "what the watchdog runs when something is wrong", someText)
    .action((options: ScheduleOptions, verb: Command) =>
      perform(verb, async (session) => (await import("../team/schedule/schedule")).schedule(session, options), {
        text: (plan) => [
          plan.warnings.map((warning) => `# Warning: ${warning}`),
          options.crontab ? asCrontab(plan) : options.apply ? applied(plan) : asScript(plan),
          !options.notify && "# It relies on cron's mail. To be told another way, add --notify COMMAND.",
        ],
      }),
    );
}

/** Every line is a command or a comment, so that a shell can run it. */
function asScript({ commands, watchdog }: Plan): Lines {
  return [
    "# `foreman team schedule --apply` runs these, and skips the agents that OpenClaw has.",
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
