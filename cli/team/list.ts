import path from "node:path";
import { rolesOf } from "../board/files/robots";
import { ROBOTS } from "../project/layouts/ocws";
import { type Member, NAME_LABELS, requireTeam } from "../project/members";
import type { Session } from "../project/session";
import { readMarkdown } from "../system/markdown/file";
import { pathFrom, staysWithin } from "../system/paths";
import { lastWritten } from "./files/freshness";

export interface ListedMember extends Omit<Member, "folder"> {
  path: string;
  /** From IDENTITY.md. */
  card: Record<"name" | "role" | "vibe" | "emoji", string | undefined>;
  /** When the files that it writes last changed. If it writes none, when its logs did. */
  lastOutput: string | null;
}

export function listTeam({ cwd }: Session): { root: string; members: ListedMember[] } {
  const { root, members } = requireTeam(cwd);
  const describe = ({ folder, ...member }: Member): ListedMember => {
    const isRobot = path.dirname(folder) === path.join(root, ROBOTS);
    const card = cardOf(root, path.join(folder, "IDENTITY.md"));
    const role = (isRobot && rolesOf(root, member.name).join(" and ")) || member.role || card.role;
    const own = ["memory", ...(isRobot ? ["done"] : [])].map((name) => path.join(folder, name));
    const written = lastWritten(root, member.writes.length > 0 ? member.writes : own);
    const lastOutput = written === undefined ? null : new Date(written).toISOString();
    return { ...member, role, path: pathFrom(root, folder) || ".", card, lastOutput };
  };
  return { root, members: members.map(describe).sort((a, b) => Number(a.path > b.path) - Number(a.path < b.path)) };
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
