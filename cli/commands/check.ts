import type { Command } from "commander";
import type { AdhocOptions } from "../features/adhoc/adhoc";
import type { GateOptions } from "../features/check";
import { brief } from "../system/text";
import { type AdhocFlags, adhocOptions, adhocView, withAdhocCriteria } from "./adhoc";
import { exitFor } from "./output";
import { auditView, forRole } from "./render/board";
import { command, good, nextStep } from "./render/style";
import { evidenceLines, stopLines, verdictJson } from "./render/verdict";
import { Call } from "./verb";

type Options = GateOptions & { id?: string };

export function withGateOptions(verb: Command): Command {
  return verb
    .option("--explain <why>", "ask the reviewer to accept a finding, or to withdraw a defect, with your reason")
    .option("--include <path...>", "commit these files, though they may not be this feature's work")
    .option("--exclude <path...>", "leave these files out of the commit, and as they are on disk");
}

export function check(program: Command): void {
  const verb = withGateOptions(program.command("check [id]"))
    .description("run the gate without changing the status")
    .option("--adhoc [subject]", "judge the working tree's change, with no feature and no ai/")
    .option("--base <ref>", "with --adhoc: judge the whole branch, since it left this one");
  withAdhocCriteria(verb).action((id: string | undefined, options: GateOptions & AdhocFlags) => {
    const call = new Call(verb);
    const adhoc = adhocOptions(id, options);
    if (adhoc) return onAdhoc(call, adhoc);
    const root = call.boardRoot(["explain"]);
    return root ? onBoard(call, root, { ...options, id }) : onList(call, { ...options, id });
  });
}

function onAdhoc(call: Call, options: AdhocOptions): Promise<void> {
  return call.perform(
    async (session) => (await import("../features/adhoc/adhoc")).checkAdhoc(session, options),
    adhocView(options),
  );
}

function onList(call: Call, options: Options): Promise<void> {
  return call.perform(async (session) => (await import("../features/check")).check(session, options), {
    exit: ({ verdict }) => exitFor(verdict.stop?.outcome),
    json: ({ feature, verdict }) => ({
      feature: feature && { id: feature.id, status: feature.status },
      ...verdictJson(verdict),
    }),
    text: ({ feature, verdict }, session) =>
      verdict.stop
        ? stopLines(verdict, verdict.stop, "check", feature?.id, session)
        : [
            good(
              feature ? `${brief(feature.id)} passes the gate.` : "The working tree passes the guard and the checks.",
            ),
            evidenceLines(verdict),
            nextStep(
              feature
                ? `${command(session, "done", feature.id)}${verdict.explanation ? ", with the same --explain" : ""}`
                : command(session, "next"),
            ),
          ],
  });
}

function onBoard(call: Call, root: string, options: Options): Promise<void> {
  return call.perform(
    async (session) => (await import("../board/audit")).audit(session, root, options),
    auditView("check", ({ feature: { id }, awaitsApproval }) => [
      good(`${brief(id)} passes the audit.`),
      awaitsApproval ? forRole("supervisor", "approve", id) : forRole("planner", "done", id),
    ]),
  );
}
