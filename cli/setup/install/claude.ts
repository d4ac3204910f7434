import path from "node:path";
import * as z from "zod/mini";
import type { Session } from "../../project/session";
import { Failure } from "../../system/errors";
import { ifValid, tryParseJson } from "../../system/json";
import { realPath } from "../../system/paths";
import { putFolder, removeFolder } from "./folder";
import { type Host, home, runHost } from "./host";

const MARKETPLACE = "foreman";
const PLUGIN = "foreman@foreman";

const marketplaces = z.array(z.object({ name: z.string(), path: z.optional(z.string()) }));
const plugins = z.array(z.object({ id: z.string(), scope: z.optional(z.string()) }));

/** Claude Code runs a folder's plugin from that folder, so it gets a copy, which works after the source is gone. */
export const claude: Host = {
  title: "Claude Code",
  takes: "pack",
  folder,
  prompt: "/foreman",

  async install(session, files, force) {
    const owner = await marketplaceOwner(session, force, "replace");
    const change = await putFolder(folder(), files, force);
    if (owner === "other") await plugin(session, "marketplace", "remove", MARKETPLACE);
    if (owner !== "us") await plugin(session, "marketplace", "add", folder());
    if (owner !== "us" || !(await isInstalled(session))) {
      await plugin(session, "install", PLUGIN);
      return "installed";
    }
    if (change === "unchanged") return change;
    await plugin(session, "update", PLUGIN);
    return "updated";
  },

  async uninstall(session, force) {
    const owner = await marketplaceOwner(session, force, "remove");
    const change = removeFolder(folder(), force);
    if (!owner) return change;
    // This uninstalls the marketplace's plugin too.
    await plugin(session, "marketplace", "remove", MARKETPLACE);
    return "removed";
  },
};

function folder(): string {
  return path.join(home("CLAUDE_CONFIG_DIR", ".claude"), "foreman-pack");
}

async function marketplaceOwner(session: Session, force: boolean, verb: string): Promise<"us" | "other" | undefined> {
  const found = (await listed(session, marketplaces, "marketplace", "list")).find(({ name }) => name === MARKETPLACE);
  if (!found) return undefined;
  if (found.path && realPath(found.path) === realPath(folder())) return "us";
  if (force) return "other";
  throw new Failure(
    "refused",
    `Claude Code has a marketplace called ${MARKETPLACE} that \`foreman install\` did not add. Nothing was changed.`,
    `See it with \`claude plugin marketplace list\`. Pass --force to ${verb} it.`,
  );
}

async function isInstalled(session: Session): Promise<boolean> {
  return (await listed(session, plugins, "list")).some(({ id, scope }) => id === PLUGIN && scope === "user");
}

async function listed<T>(session: Session, shape: z.ZodMiniType<T>, ...args: string[]): Promise<T> {
  const list = ifValid(shape, tryParseJson(await plugin(session, ...args, "--json")));
  if (list) return list;
  throw new Failure(
    "unavailable",
    `\`claude plugin ${args.join(" ")} --json\` did not print a list that foreman can read.`,
    "Run `claude update`, then try again.",
  );
}

function plugin(session: Session, ...args: string[]): Promise<string> {
  return runHost(session, { name: "claude", npmPackage: "@anthropic-ai/claude-code" }, "plugin", ...args);
}
