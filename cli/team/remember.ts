import path from "node:path";
import feedbackLog from "../../ai-template/team/feedback-log.md?raw";
import { FEEDBACK_LOG } from "../project/layouts/team";
import { findMember, type Team } from "../project/members";
import type { Session } from "../project/session";
import { requireWithin, writeMissing } from "../project/workspace";
import { userToday } from "../project/zone";
import { Failure } from "../system/errors";
import { subfolders } from "../system/files";
import { editMarkdown } from "../system/markdown/file";
import type { Markdown } from "../system/markdown/markdown";
import { pathFrom } from "../system/paths";
import { maskSecrets, secretIn } from "../system/secrets";
import { oneLine } from "../system/text";
import { findRepeat, normalizedText, withCorrection, withMemory, withNote } from "./files/entries";
import { isSetUp, memoryOwner, openMemory } from "./memory";
import { keepOutOfGit } from "./private-memory";

const MAX_LENGTH = 2000;
/** Folders of memory/ that are not private. */
const RESERVED = ["shared", "archive"];

/** The Chinese words mean "password", "passphrase", "secret key" and "token". */
const LABEL =
  "(?:pass(?:word|wd|phrase|code)|pwd|secret|token|(?:api|access|secret|private)[ _-]?key|密码|口令|密钥|令牌)";
/** A label, then `:`, `=` or "is" (in English or Chinese), the value, and the first letter of any word after it. */
const LABELLED_VALUE = new RegExp(
  `(${LABEL})["'*]{0,3} ?([:=]|\\bis\\b:?|[是为]:?)[ *"'\`]{0,4}([!-~]+)( [a-z])?`,
  "gi",
);
/** A value that says where a secret is kept, such as a path or a variable's name. */
const SECRET_LOCATION = /^([$<{[(~/]|\.\/|\.env|op:\/\/|https?:\/\/|process\.env|[A-Z]+(_[A-Z]+)+$|\*+$|1Password$)/;

export interface RememberOptions {
  keep?: boolean;
  lesson?: boolean;
  team?: boolean;
  about?: string;
}

export interface Remembered {
  file: string;
  /** Who loads it: the agent in any conversation, the agent in a direct one only, or everyone. */
  reach: "agent" | "private" | "team";
  /** False if the file already had it. */
  stored: boolean;
}

interface Target extends Omit<Remembered, "stored"> {
  add: (file: Markdown) => Markdown;
}

export function remember(session: Session, given: string, options: RememberOptions): Remembered {
  const text = oneLine(given);
  if (text.length > MAX_LENGTH) {
    const remedy = "Put it in a file of its own, and remember that file's path.";
    throw new Failure("invalid", `That is ${text.length} characters, over the limit of ${MAX_LENGTH}.`, remedy);
  }
  if (normalizedText(text) === "")
    throw new Failure("invalid", "There is nothing to remember.", 'Give it: foreman remember "<text>"');
  for (const each of [given, options.about ?? "", session.agent ?? ""]) refuseSecrets(each);

  const team = openMemory(session);
  const { file, reach, add } = targetOf(team, session, text, options);
  requireWithin(team.root, file);
  // In a project with no team, the feedback log marks the folder, so that memory files are not judged as work.
  if (options.team || !isSetUp(team)) writeMissing(team.root, team.root, { [FEEDBACK_LOG]: feedbackLog });
  if (reach === "private") keepOutOfGit(team.root, file);
  const name = pathFrom(team.root, file);
  let stored = false;
  const addOnce = (before: Markdown): Markdown => {
    stored = !findRepeat(before, text);
    return stored ? add(before) : before;
  };
  editMarkdown(file, addOnce, name);
  return { file: name, reach, stored };
}

/** Stricter than the guard, since a false alarm here costs only a rewording. The secret is never quoted. */
export function refuseSecrets(text: string): void {
  const line = oneLine(text.normalize("NFKC")).replace(/\p{Cf}/gu, "");
  const what =
    secretIn(text) ??
    secretIn(line) ??
    (maskSecrets(line) !== line || revealsSecret(line) ? "a password or a key" : "");
  if (!what) return;
  const remedy = "Say where it is kept instead, such as the name of an environment variable.";
  throw new Failure("refused", `That holds ${what}, and nothing was written.`, remedy);
}

function targetOf(team: Team, session: Session, text: string, options: RememberOptions): Target {
  const day = userToday(team.root);
  if (options.team) {
    const by = session.agent && (findMember(team, session.agent)?.name ?? session.agent);
    const add = (file: Markdown): Markdown => withCorrection(file, text, day, by);
    return { file: path.join(team.root, FEEDBACK_LOG), reach: "team", add };
  }
  const { folder } = memoryOwner(team, session);
  const { about, keep, lesson } = options;
  if (about === undefined && !keep && !lesson)
    return { file: path.join(folder, `memory/${day}.md`), reach: "agent", add: (file) => withNote(file, day, text) };
  return {
    file: path.join(folder, about === undefined ? "" : subjectFolder(folder, about), "MEMORY.md"),
    reach: "private",
    add: (file) => withMemory(file, lesson ? "lesson" : "note", text),
  };
}

/** The folder for a subject. An existing folder keeps its spelling. */
function subjectFolder(home: string, subject: string): string {
  const name = subjectName(subject);
  return `memory/${subfolders(path.join(home, "memory")).find((each) => each.toLowerCase() === name) ?? name}`;
}

function subjectName(subject: string): string {
  const name = oneLine(subject)
    .normalize("NFC")
    .toLowerCase()
    .replace(/^@|['’]/g, "")
    .replaceAll(" ", "-");
  if (
    /^[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]{0,59}$/u.test(name) &&
    !RESERVED.includes(name) &&
    !/^\d{4}(-\d\d)*$/.test(name)
  )
    return name;
  const remedy = `Give a person's or a project's name, in up to 60 letters and digits. A date, ${RESERVED.join(" and ")} are reserved.`;
  throw new Failure("invalid", `"${subject}" cannot be the name of a subject.`, remedy);
}

function revealsSecret(line: string): boolean {
  return [...line.matchAll(LABELLED_VALUE)].some(([, label = "", separator, given = "", nextWord]) => {
    const value = given.replace(/["'`.,;)]+$/, "");
    if (value.length < 4 || SECRET_LOCATION.test(value)) return false;
    const isPassword = /^(pass|pwd|密码|口令)/i.test(label); // "password", "passphrase"
    const isWord = /^[A-Za-z][a-z]*(-[a-z]+)?$/.test(value);
    // "The password is wrong" and "Password: never ask for it" are prose.
    if (isWord) return isPassword && !/^is$/i.test(separator ?? "") && !nextWord;
    return isPassword || value.length >= 8;
  });
}
