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
    .summary("write an HTML page of progress, or a pull request's text")
    .description("write an offline HTML page of what needs you, or a pull request's text (- for stdout)")
    .option("--markdown", "with --base: write a branch's text for its pull request, by default to stdout")
    .option("--base <ref>", "with --markdown: the branch that this one came from")
    .action((name: string | undefined, { markdown, base }: { markdown?: boolean; base?: string }, verb: Command) => {
      if (name === "") throw new Failure("invalid", "The file's name is empty.", "Name a file, or leave it out.");
      if (markdown && base !== undefined) return writeMarkdown(name === "-" ? undefined : name, base, verb);
      if (!markdown && base === undefined) return writePage(name, verb);
      throw new Failure("invalid", "--markdown and --base need each other.", "foreman report --markdown --base main");
    });
}

async function writeMarkdown(name: string | undefined, base: string, verb: Command): Promise<void> {
  const { branchSummary } = await import("../features/summary/summary");
  const { summaryMarkdown } = await import("../features/summary/markdown");
  const { MARKDOWN_OPENING, saveReport } = await import("../overview/report/destination");
  return perform(
    verb,
    async (session) => {
      const summary = await branchSummary(session.projectOrRepository(), base);
      const markdown = summaryMarkdown(summary);
      const saved = name === undefined ? undefined : saveReport(session, name, MARKDOWN_OPENING + markdown);
      return { ...summary, markdown, file: saved?.file ?? null, warnings: saved?.warnings ?? [] };
    },
    {
      text: ({ markdown, file, warnings }) =>
        file ? [`Wrote ${file}`, warningLines(warnings), nextStep("use it as the pull request's text")] : [markdown],
    },
  );
}

async function writePage(name: string | undefined, verb: Command): Promise<void> {
  if (name === "-" && verb.optsWithGlobals().json)
    throw new Failure("invalid", "The page and --json cannot both go to stdout.", "Name a file, or leave out --json.");
  const { gatherReport } = await import("../overview/report/report");
  const { saveReport } = await import("../overview/report/destination");
  const { headline } = await import("../overview/text");
  const { renderPage } = await import("./render/report/page");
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
