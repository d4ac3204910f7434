import path from "node:path";
import { rolesOf, signsOfWork } from "../board/files/robots";
import type { Role } from "../board/files/rules";
import { type Member, NAME_LABELS, requireTeam } from "../project/members";
import type { Session } from "../project/session";
import { readMarkdown } from "../system/markdown/file";
import { pathFrom, staysWithin } from "../system/paths";
import { compareText } from "../system/text";
import { lastWritten, outputsOf } from "./files/freshness";

export interface ListedMember extends Omit<Member, "folder"> {
  path: string;
  /** Its roles on the board. */
  roles: Role[];
  /** What it does. `role` is the same, but for a member that is only a robot: there it is the role on the board. */
  description: string | undefined;
  /** From IDENTITY.md. */
  card: Record<"name" | "role" | "vibe" | "emoji", string | undefined>;
  /** When the files that it writes last changed. If it writes none, when its logs did. Work on the board counts too. */
  lastOutput: string | null;
}

export function listTeam({ cwd }: Session): { root: string; members: ListedMember[]; removed: string[] } {
  const { root, members, removed } = requireTeam(cwd);
  const describe = ({ folder, ...member }: Member): ListedMember => {
    const { name, robot } = member;
    const card = cardOf(root, path.join(folder, "IDENTITY.md"));
    const roles = robot ? rolesOf(root, robot) : [];
    const description = member.role || card.role;
    const role = (name === robot || !description ? roles.join(" and ") : "") || description;
    const written = lastWritten(root, [
      ...outputsOf(root, { ...member, folder }),
      ...(robot ? signsOfWork(robot) : []),
    ]);
    const lastOutput = written === undefined ? null : new Date(written).toISOString();
    return { ...member, role, roles, description, path: pathFrom(root, folder) || ".", card, lastOutput };
  };
  const listed = members.map(describe).sort((a, b) => compareText(a.path, b.path));
  return { root, members: listed, removed: removed.map(({ name }) => name) };
}

function cardOf(root: string, file: string): ListedMember["card"] {
  const card = staysWithin(root, file) ? readMarkdown(file, pathFrom(root, file)) : undefined;
  return {
    name: card?.filledIn(NAME_LABELS),
    role: card?.filledIn(["Role", "角色"]), // "role"
    vibe: card?.filledIn(["Vibe", "风格"]), // "style"
    emoji: card?.filledIn(["Emoji"]),
  };
}
