import implementer from "../../agents/implementer.md?raw";
import planner from "../../agents/planner.md?raw";
import reviewer from "../../agents/reviewer.md?raw";
import supervisor from "../../agents/supervisor.md?raw";
import boardPlanner from "../../ai-template/ocws/playbooks/planner.md?raw";
import boardSupervisor from "../../ai-template/ocws/playbooks/supervisor.md?raw";
import analyze from "../../commands/analyze.md?raw";
import check from "../../commands/check.md?raw";
import doctor from "../../commands/doctor.md?raw";
import done from "../../commands/done.md?raw";
import fix from "../../commands/fix.md?raw";
import importPlan from "../../commands/import.md?raw";
import init from "../../commands/init.md?raw";
import next from "../../commands/next.md?raw";
import plan from "../../commands/plan.md?raw";
import pr from "../../commands/pr.md?raw";
import run from "../../commands/run.md?raw";
import status from "../../commands/status.md?raw";
import stream from "../../commands/stream.md?raw";
import team from "../../commands/team.md?raw";
import verify from "../../commands/verify.md?raw";
import memory from "../../skills/foreman-memory/SKILL.md?raw";
import refusal from "../../skills/foreman-refusal/SKILL.md?raw";
import role from "../../skills/foreman-role/SKILL.md?raw";
import workstream from "../../skills/foreman-workstream/SKILL.md?raw";
import { boardFor } from "../board/choose";
import { findOcwsRoot } from "../project/layouts/ocws";
import type { Session } from "../project/session";
import { roleText } from "../providers/provider";
import { Failure } from "../system/errors";
import { Markdown } from "../system/markdown/markdown";
import { closest } from "../system/text";

const FILES = new Map(
  Object.entries({
    fix,
    check,
    status,
    init,
    plan,
    import: importPlan,
    analyze,
    doctor,
    next,
    done,
    refusal,
    run,
    verify,
    pr,
    team,
    stream,
    workstream,
    role,
    memory,
    planner,
    implementer,
    reviewer,
    supervisor,
  }),
);

/** The roles whose work is different on a board. */
const ON_BOARD = new Map(Object.entries({ planner: boardPlanner, supervisor: boardSupervisor }));

export interface Playbook {
  name: string;
  description: string;
  text: string;
}

/** The pack's commands, skills and roles, for hosts that load only one file. */
export function playbooks(): Omit<Playbook, "text">[] {
  return [...FILES.keys()].map(playbook).map(({ name, description }) => ({ name, description }));
}

/** The playbook that fits where the caller is. Where the verbs go to a feature list on a board, it covers both. */
export function playbookFor(session: Session, name: string): Playbook {
  const general = playbook(name);
  const text = ON_BOARD.get(name)?.trim();
  if (!text || !findOcwsRoot(session.cwd)) return general;
  return { ...general, text: boardFor(session, undefined) ? text : `${general.text}\n\n${text}` };
}

function playbook(name: string): Playbook {
  const file = FILES.get(name);
  if (file) return { name, description: new Markdown(file).value(["description"]) ?? "", text: roleText(file) };
  const near = closest(name, FILES.keys());
  const remedy = near
    ? `Did you mean ${near}?`
    : `There are: ${[...FILES.keys()].join(", ")}. For any other verb: foreman <verb> --help`;
  throw new Failure("invalid", `There is no playbook "${name}".`, remedy);
}
