import fs from "node:fs";
import path from "node:path";
import skillText from "../../../skills/foreman/SKILL.md?raw";
import type { Session } from "../../project/session";
import { entryFile } from "../../system/bundle";
import { Failure } from "../../system/errors";
import { withScratchFolder } from "../../system/files";
import { runJob } from "../../system/process";
import { lastLines } from "../../system/text";
import { type Files, filesIn } from "./folder";

const SKILL = "skills/foreman";
const BUNDLE = "scripts/foreman.cjs";
const MARKETPLACE = ".claude-plugin/marketplace.json";
/** What a plugin runs from. There is no lock file, since Claude Code would install the development tools from it. */
const PACK_FOLDERS = [".claude-plugin", "agents", "bin", "commands", "plugin", "skills"];
const PACK_FILES = ["package.json", "LICENSE"];

/** The whole pack, or the self-contained skill folder. */
export type Part = "pack" | "skill";

/** The files to install: from a folder, from a git URL, or else from around the running bundle. */
export async function filesToInstall(session: Session, part: Part, from?: string): Promise<Files> {
  if (from === undefined) return part === "skill" ? ownSkill() : ownPack();
  const folder = path.resolve(session.cwd, from);
  if (from && fs.existsSync(folder)) return readPart(folder, part, from);
  if (!/^(\w[\w+]*:\/\/|\w[\w.-]*@[\w.-]+:)/.test(from)) {
    throw new Failure(
      "invalid",
      `"${from}" is neither a folder nor a git URL.`,
      "Give --from a folder or git URL that holds foreman.",
    );
  }
  const shown = from.replace(/\/\/[^/]*@/, "//");
  session.progress(`Fetching ${shown}`);
  return withScratchFolder(async (clone) => {
    const { exitCode, output } = await runJob({
      command: ["git", "-c", "core.autocrlf=false", "clone", "--quiet", "--depth=1", "--", from, clone],
      cwd: session.cwd,
      env: { GIT_TERMINAL_PROMPT: "0" },
      timeoutSeconds: 300,
    });
    if (exitCode === 0) return readPart(clone, part, shown);
    const cause = lastLines(output.replaceAll(from, shown), 4) || "git gave no answer";
    throw new Failure("unavailable", `Could not clone ${shown}: ${cause}`, "Check the URL, or give --from a folder.");
  });
}

function ownSkill(): Files {
  const folder = path.dirname(entryFile());
  const names = fs.readdirSync(folder).filter((name) => name.endsWith(".cjs") || name === "NOTICES.txt");
  const files: Files = new Map([["SKILL.md", { bytes: Buffer.from(skillText), mode: 0o644 }]]);
  for (const name of names) {
    const inSkill = `scripts/${name}`;
    files.set(inSkill, { bytes: fs.readFileSync(path.join(folder, name)), mode: inSkill === BUNDLE ? 0o755 : 0o644 });
  }
  return files;
}

function ownPack(): Files {
  const root = path.resolve(entryFile(), "../../../..");
  if (isPack(root)) return readPart(root, "pack", root);
  throw new Failure(
    "unavailable",
    `This host needs the whole pack, and ${entryFile()} is not inside one.`,
    "Add --from with foreman's git URL, or with a clone of it.",
  );
}

function isPack(root: string): boolean {
  return has(root, MARKETPLACE, `${SKILL}/SKILL.md`, `${SKILL}/${BUNDLE}`);
}

function readPart(root: string, part: Part, name: string): Files {
  if (part === "pack" && isPack(root)) {
    const inFolders = PACK_FOLDERS.flatMap((folder) => filesIn(root, `${folder}/`));
    return read(root, [...inFolders, ...PACK_FILES.filter((file) => has(root, file))]);
  }
  const skill = [path.join(root, SKILL), root].find((folder) => has(folder, "SKILL.md", BUNDLE));
  if (part === "skill" && skill) return read(skill, filesIn(skill));
  const needed = `${part === "pack" ? MARKETPLACE : "SKILL.md"} and ${BUNDLE}`;
  throw new Failure(
    "invalid",
    `${name} does not hold foreman's ${part}, with ${needed}.`,
    "Give --from foreman's git URL, or the top folder of a clone.",
  );
}

function has(root: string, ...names: string[]): boolean {
  return names.every((name) => fs.existsSync(path.join(root, name)));
}

function read(root: string, names: string[]): Files {
  return new Map(
    names.map((name) => {
      const file = path.join(root, name);
      return [name, { bytes: fs.readFileSync(file), mode: fs.statSync(file).mode & 0o100 ? 0o755 : 0o644 }];
    }),
  );
}
