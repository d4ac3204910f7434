import fs from "node:fs";
import path from "node:path";
import type { Session } from "../../project/session";
import { Failure } from "../../system/errors";
import { withScratchFolder } from "../../system/files";
import { closest } from "../../system/text";
import { claude } from "./claude";
import { type Files, putFolder, removeFolder, writeFolder } from "./folder";
import { type Host, home, type Program, runHost } from "./host";

interface SkillHost extends Pick<Host, "title" | "instructions" | "prompt"> {
  /** The folder that holds the host's `skills`. */
  root: () => string;
  /** The host's own `skills install <folder>`, where it has one. */
  installer?: Program & { flags: string[] };
}

const HOSTS: Record<string, Host> = {
  claude,
  openclaw: skillHost({
    title: "OpenClaw",
    root: () =>
      process.env.OPENCLAW_STATE_DIR ? home("OPENCLAW_STATE_DIR") : path.join(home("OPENCLAW_HOME"), ".openclaw"),
    installer: { name: "openclaw", npmPackage: "openclaw", flags: ["--global"] },
    instructions: "AGENTS.md",
    prompt: "/foreman",
  }),
  codex: skillHost({
    title: "Codex",
    // Not ~/.agents: other hosts read that too, and would keep the skill after their own uninstall.
    root: () => home("CODEX_HOME", ".codex"),
    instructions: "AGENTS.md",
    prompt: "$foreman",
  }),
  gemini: skillHost({
    title: "Gemini CLI",
    root: () => path.join(home("GEMINI_CLI_HOME"), ".gemini"),
    installer: { name: "gemini", npmPackage: "@google/gemini-cli", flags: ["--scope", "user", "--consent"] },
    instructions: "GEMINI.md",
    prompt: "Use the foreman skill",
  }),
  hermes: skillHost({
    title: "Hermes",
    root: () => home("HERMES_HOME", ".hermes"),
    instructions: "AGENTS.md",
    prompt: "/foreman",
  }),
};
export const HOST_NAMES = Object.keys(HOSTS);

export function requireHost(name: string): Host {
  const host = Object.hasOwn(HOSTS, name) ? HOSTS[name] : undefined;
  if (host) return host;
  const near = closest(name, HOST_NAMES) ?? HOST_NAMES.find((known) => name.toLowerCase().startsWith(known));
  const remedy = `${near ? `Did you mean ${near}? ` : ""}The hosts are ${HOST_NAMES.join(", ")}.`;
  throw new Failure("invalid", `There is no host called "${name}".`, remedy);
}

function skillHost({ root, installer, ...host }: SkillHost): Host {
  const folder = (): string => path.join(root(), "skills", "foreman");
  return {
    ...host,
    takes: "skill",
    folder,
    install: (session, files, force) =>
      putFolder(folder(), files, force, installer && (() => installThroughHost(session, installer, files, folder()))),
    uninstall: (_, force) => removeFolder(folder(), force),
  };
}

/** Gives the host a clean copy, since hosts copy all that is in the folder they are given. */
function installThroughHost(
  session: Session,
  installer: Program & { flags: string[] },
  files: Files,
  target: string,
): Promise<void> {
  return withScratchFolder(async (scratch) => {
    const copy = path.join(scratch, "foreman");
    writeFolder(copy, files);
    const said = await runHost(session, installer, "skills", "install", copy, ...installer.flags);
    if (fs.existsSync(path.join(target, "SKILL.md"))) return;
    throw new Failure(
      "unavailable",
      `${installer.name} reported no error, but the skill is not in ${target}. ${said.trim()}`,
      `See where it went with \`${installer.name} skills list\`.`,
    );
  });
}
