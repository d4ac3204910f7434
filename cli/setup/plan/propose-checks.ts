import { type CheckCommands, type CheckName, collectChecks } from "../../project/capabilities";
import type { Project } from "../../project/project";
import type { Session } from "../../project/session";
import { closedObject } from "../../providers/provider";
import { isObject } from "../../system/objects";
import { plain } from "../../system/text";
import { weakCriteria } from "../../tasks/criteria";
import { runCriterion } from "../../tasks/feature";
import { askPlanner } from "./planner";

const TASK = `Find how the project in this folder is checked, from its build files, its CI and its docs. You change no file and run nothing.

Answer with one JSON object, whose key "checks" holds an object with the keys below. Each value is one shell line that is run from this folder, ends by itself, changes no source file and exits non-zero on a fault; or null where the project has no such check. Invent none.`;

/** Asks the planner for the commands of these checks, and of no others. */
export async function proposeChecks(
  session: Session,
  project: Project,
  wanted: readonly CheckName[],
  agent: string | undefined,
): Promise<CheckCommands> {
  const { value } = await askPlanner<CheckCommands>(session, project, {
    agent,
    fields: { checks: closedObject(Object.fromEntries(wanted.map((check) => [check, { type: ["string", "null"] }]))) },
    byHand: "Or set each yourself: `foreman config checks.test.command '<command>'`.",
    prompt: () => `${TASK}\n\nKeys: ${wanted.join(", ")}`,
    validate({ checks }) {
      if (!isObject(checks)) return { faults: ['"checks" is not an object'] };
      const given = (check: CheckName): unknown => (wanted.includes(check) ? checks[check] : null) ?? "";
      return {
        value: collectChecks((check) => String(given(check)).trim()),
        faults: wanted.flatMap((check) => faultsOf(given(check)).map((fault) => `${check}: ${fault}`)),
      };
    },
  });
  return value;
}

function faultsOf(command: unknown): string[] {
  if (typeof command !== "string" || plain(command) !== command || command.trim().includes("\n")) {
    return ["give one line of plain text, or null"];
  }
  const cannotFail =
    command.trim() && weakCriteria({ description: "", acceptance: [runCriterion(command)] }).length > 0;
  return cannotFail ? ["that command can never fail; give null if there is no such check"] : [];
}
