import { pathToFileURL } from "node:url";
import type { Command } from "commander";
import type { Report } from "../overview/report/report";
import { Failure } from "../system/errors";
import { STATES } from "../tasks/report-model";
import { print } from "./output";
import { nextStep, warningLines } from "./render/style";
import { openSession, perform } from "./verb";

export function report(program: Command): void {
  program
    .command("report [file]")
    .summary("write one offline HTML page: what needs you, progress, receipts")
    .description("write one offline HTML page: what needs you, progress and receipts (- for stdout)")
    .action(write);
}

async function write(name: string | undefined, _options: object, verb: Command): Promise<void> {
  if (name === "") throw new Failure("invalid", "The file's name is empty.", "Name a file, or leave it out.");
  if (name === "-" && verb.optsWithGlobals().json)
    throw new Failure("invalid", "The page and --json cannot both go to stdout.", "Name a file, or leave out --json.");
  const { gatherReport } = await import("../overview/report/report");
  const { saveReport } = await import("../overview/report/destination");
  const { headline, renderPage } = await import("./render/report/page");
  if (name === "-") return print("stdout", renderPage(await gatherReport(openSession(verb.optsWithGlobals()))));
  return perform(
    verb,
    async (session) => {
      const gathered = await gatherReport(session);
      return {
        ...saveReport(session, name, renderPage(gathered)),
        states: countStates(gathered),
        needs: gathered.needs,
      };
    },
    {
      text: (result) => [
        `${headline(result)}. Wrote ${result.file}`,
        warningLines(result.warnings),
        nextStep(`open ${pathToFileURL(result.file)}`),
      ],
    },
  );
}

function countStates({ items }: Report): Record<string, number> {
  return Object.fromEntries(STATES.map((state) => [state, items.filter((item) => item.state === state).length]));
}
