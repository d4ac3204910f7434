// The quick filter that both hosts' hooks run before they load the CLI. When in doubt, a `may…` function answers yes,
// and `foreman hook` then decides.
const fs = require("node:fs");
const path = require("node:path");
const { board, team } = require("./layouts.json");

const WRITING_PROGRAM = /\b(tee|rm|mv|cp)\s|\bsed\s.*-(\w*i|-in-place)/s;
const REDIRECT_TARGET = />\|?\s*(?:[^\s;&|<>"'\\]|\\.|"[^"]*"|'[^']*')+/g;
const WORD = /"[^"]*"|'[^']*'|[^\s;&|<>()"']+/g;
const CD_TARGET = /(?<=\bcd )(?:"[^"]*"|'[^']*'|[^\s;&|<>()"']+)/g;
const MAX_WORDS = 100;
const MAX_PATH = 1000;
const MEMBER_FOLDER = new RegExp(String.raw`[\\/](?:(?:agents|${board.robots})[\\/]|workspace-)([^\\/]+)$`);
const PERSONAL = /(^|[\\/])(soul\.md|memory\.md|memory|private)([\\/]|$)/i;
const LEAD = "main";

/** The part of a shell command that may name a file that it writes. */
function writingPart(command) {
  return WRITING_PROGRAM.test(command) ? command : (command.match(REDIRECT_TARGET) ?? []).join(" ");
}

/** Each word of that part as a path, from every folder that the command visits. */
function filesNamedIn(command, cwd) {
  const words = (text, pattern) => (text.match(pattern) ?? []).map((word) => word.replace(/^["']|["']$/g, ""));
  const folders = [cwd];
  for (const word of words(command, CD_TARGET).slice(0, 5)) folders.push(path.resolve(folders.at(-1), word));
  return words(writingPart(command), WORD)
    .filter((word) => word.length < MAX_PATH)
    .slice(0, MAX_WORDS)
    .flatMap((word) => folders.map((folder) => from(folder, word)));
}

/** Does not resolve `..`, because the folder before it may be a link. */
function from(folder, file) {
  return path.isAbsolute(file) ? file : `${folder}/${file}`;
}

/** A path as it is written, and with its links followed. */
function pathsOf(file) {
  const existing = ancestors(file).find((each) => fs.existsSync(each));
  const real = path.join(fs.realpathSync.native(existing), file.slice(existing.length));
  return [...new Set([path.resolve(file), real])];
}

/**
 * The name of the member whose folder this is. OpenClaw also gives the name `workspace-<id>` to an agent with no team.
 */
function memberAt(folder) {
  const [ending, name] = MEMBER_FOLDER.exec(folder) ?? [];
  if (!name || ending.startsWith(board.robots, 1)) return name;
  const root = folder.slice(0, -ending.length);
  const isInTeam = has(root, team.soul) || has(root, team.shared);
  return isInTeam || (has(folder, team.soul) && ending.startsWith("agents", 1)) ? name : undefined;
}

/** The member of the team at `root` that has this name. */
function memberNamed(root, name) {
  return [`agents/${name}`, `workspace-${name}`, `${board.robots}/${name}`, `${board.robots}/robot-${name}`]
    .map((folder) => path.join(root, folder))
    .filter((folder) => fs.existsSync(folder))
    .map(memberAt)
    .find(Boolean);
}

function mayBeAnothers(file, name = LEAD) {
  const folders = ancestors(file);
  const home = folders.find((folder) => memberAt(folder) || has(folder, team.soul));
  const isPersonal = home && (home === file || PERSONAL.test(path.relative(home, file)));
  if (isPersonal && (memberAt(home) ?? LEAD) !== name) return true;
  return (
    ["agents", board.robots].includes(path.basename(file)) || folders.some((root) => mayBeListed(root, file, name))
  );
}

/** Whether another member's `writes` may cover the file. Only the part of a glob before its first wildcard is used. */
function mayBeListed(root, file, name) {
  if (!has(root, "ai/foreman.json")) return false;
  return Object.entries(teamIn(path.join(root, "ai/foreman.json")))
    .flatMap(([member, entry]) => (member === name ? [] : (entry?.writes ?? [])))
    .map((written) => path.join(root, String(written).replace(/[*?[{(!].*/, ""), "."))
    .some((start) => file.startsWith(start) || start.startsWith(file + path.sep));
}

function teamIn(config) {
  try {
    return JSON.parse(contents(config)).team ?? {};
  } catch {
    // `foreman doctor` reports a config that cannot be read.
    return {};
  }
}

function ancestors(folder) {
  const parent = path.dirname(folder);
  return parent === folder ? [folder] : [folder, ...ancestors(parent)];
}

function has(folder, name) {
  return fs.existsSync(path.join(folder, name));
}

function contents(file) {
  return fs.readFileSync(file, "utf8").trim();
}

module.exports = {
  WRITING_PROGRAM,
  ancestors,
  contents,
  filesNamedIn,
  from,
  has,
  mayBeAnothers,
  memberAt,
  memberNamed,
  pathsOf,
  writingPart,
};
