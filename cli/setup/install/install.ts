import path from "node:path";
import body from "../../../ai-template/agents-block.md?raw";
import type { Session } from "../../project/session";
import type { InstallOutcome } from "./folder";
import type { Host } from "./host";
import { requireHost } from "./hosts";
import { planEdit, withBlock, withoutBlock } from "./instructions";
import { filesToInstall } from "./source";

export interface InstallOptions {
  force?: boolean;
  from?: string;
}

export interface Installation {
  host: string;
  title: string;
  prompt: string;
  folder: string;
  files: InstallOutcome;
  /** Absent for a host that needs no block. Its `file` is `null` outside a project. */
  instructions?: { name: string; file: string | null; changed: boolean };
  changed: boolean;
}

export function install(
  session: Session,
  name: string,
  { force = false, from }: InstallOptions,
): Promise<Installation> {
  return applyToHost(
    session,
    name,
    async (host) => host.install(session, await filesToInstall(session, host.takes, from), force),
    (text, file) => withBlock(text, name, body, file),
  );
}

export function uninstall(session: Session, name: string, { force = false }: InstallOptions): Promise<Installation> {
  return applyToHost(
    session,
    name,
    (host) => host.uninstall(session, force),
    (text, file) => withoutBlock(text, name, file),
  );
}

async function applyToHost(
  session: Session,
  name: string,
  act: (host: Host) => Promise<InstallOutcome> | InstallOutcome,
  edit: (text: string | undefined, file: string) => string | undefined,
): Promise<Installation> {
  const host = requireHost(name);
  const root = session.findProject()?.root;
  const file = root && host.instructions ? path.join(root, host.instructions) : null;
  const plan = (): (() => void) | undefined =>
    file ? planEdit(file, (text) => edit(text, path.basename(file))) : undefined;
  // A damaged file must stop us before the host is touched. It is read again after, as a host can take a minute.
  plan();
  const files = await act(host);
  const write = plan();
  write?.();
  const edited = write !== undefined;
  return {
    host: name,
    title: host.title,
    prompt: host.prompt,
    folder: host.folder(),
    files,
    ...(host.instructions && { instructions: { name: host.instructions, file, changed: edited } }),
    changed: edited || files !== "unchanged",
  };
}
