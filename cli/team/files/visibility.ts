import path from "node:path";
import { foldersOf, type Member, type Team } from "../../project/members";
import { pathFrom, realPath, staysWithin } from "../../system/paths";

type TeamFolders = Pick<Team, "root" | "members"> & Partial<Pick<Team, "removed">>;

/** Who will see the files. With no member, it is the owner of the memory at the root. */
export interface Viewer {
  member: Pick<Member, "folder"> | undefined;
  /** The conversation is with the user alone, not a group. False if unknown. */
  direct: boolean;
}

/** A SOUL.md or a memory file, and the folder of the agent that it belongs to. */
interface Personal {
  home: string;
  kind: "soul" | "log" | "private";
}

const MEMORY_NAMES = ["MEMORY.md", "memory", "private"];
const MEMORY = /(^|\/)(memory\.md|memory|private)(\/|$)/i;
const LOG = /^memory\/(archive\/([\d-]+\/)*)?\d{4}-\d\d-\d\d[^/]*\.md$/i;
const FOR_ALL = /^memory\/shared(\/|$)/i;
const CREDENTIALS = /(^|\/)(\.|infra\.md$)/i;

/**
 * Says why a file may not be shown, as the rest of a sentence that begins with its name, or `undefined` if it may.
 * Both the given path and the real path, with links followed, must be allowed. A copy or a hard link counts as a
 * file of its own.
 */
export function hiddenFrom(team: TeamFolders, { member, direct }: Viewer): (file: string) => string | undefined {
  const root = realPath(team.root);
  const own = member?.folder ?? team.root;
  const linked = linkedMemory(team);
  const whyHidden = (name: string): string | undefined => {
    if (CREDENTIALS.test(name)) return "may hold credentials";
    const personal = personalAt(team, name);
    if (personal && personal.home !== own) return "is another agent's";
    return !direct && (personal?.kind === "private" || (!personal && isPrivate(name))) ? "is private" : undefined;
  };
  return (file) => {
    const given = path.resolve(team.root, file);
    const real = realPath(given);
    if (!staysWithin(root, real)) return "is outside the workspace";
    const aliases = linked.flatMap(({ name, target }) =>
      staysWithin(target, real) ? path.posix.join(name, pathFrom(target, real)) : [],
    );
    return [pathFrom(team.root, given), pathFrom(root, real), ...aliases].map(whyHidden).find(Boolean);
  };
}

/** Whose SOUL.md or memory a path from the team's root is, if anyone's. */
export function personalAt(team: TeamFolders, name: string): Personal | undefined {
  const { root } = team;
  const inside = ownFolders(team).filter(({ from }) => name.toLowerCase().startsWith(`${from.toLowerCase()}/`));
  // Two folders may differ only in case, or be one folder by two spellings.
  const place = inside.find(({ from }) => name.startsWith(from)) ?? inside[0];
  const home = place?.home ?? root;
  const rest = place ? name.slice(place.from.length + 1) : name;
  if (/^soul\.md$/i.test(rest)) return { home, kind: "soul" };
  if (!place && (MEMORY.exec(rest)?.index !== 0 || FOR_ALL.test(rest))) return undefined;
  if (LOG.test(rest)) return { home, kind: "log" };
  return isPrivate(rest) ? { home, kind: "private" } : undefined;
}

/** Whether a path from the team's root is someone's private memory. Most paths are ruled out by their names alone. */
export function isPrivateMemory(team: TeamFolders, name: string): boolean {
  return MEMORY.test(name) && personalAt(team, name)?.kind === "private";
}

/** Each folder of each member, past or present, as a path from the root. `home` is that member's main folder. */
function ownFolders({ root, members, removed = [] }: TeamFolders): { from: string; home: string }[] {
  return [...members, ...removed].flatMap((member) =>
    foldersOf(root, member).map((folder) => ({ from: pathFrom(root, folder), home: member.folder })),
  );
}

function isPrivate(name: string): boolean {
  return MEMORY.test(name.replace(FOR_ALL, ""));
}

/** The memory files and folders that are links. Their targets are just as private. */
function linkedMemory(team: TeamFolders): { name: string; target: string }[] {
  const { root } = team;
  const realRoot = realPath(root);
  return [...new Set([root, ...ownFolders(team).map(({ from }) => path.join(root, from))])]
    .flatMap((home) => MEMORY_NAMES.map((name) => path.join(home, name)))
    .map((file) => ({ name: pathFrom(root, file), target: realPath(file) }))
    .filter(({ name, target }) => target !== path.join(realRoot, name) && !staysWithin(target, realRoot));
}
