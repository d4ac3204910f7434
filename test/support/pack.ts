import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { CLI, ROOT, Sandbox } from "./sandbox";

/**
 * The pack as a user would fetch it: a scratch git repository of this tree's files that git does not ignore, with the
 * freshly built bundle in place. Returns its folder, whose name holds a space.
 */
export function buildPack() {
  const box = new Sandbox("foreman pack");
  const list = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
  const files = execFileSync("git", list, { cwd: ROOT, encoding: "utf8" }).split("\0");
  for (const file of files) {
    const source = path.join(ROOT, file);
    if (fs.statSync(source, { throwIfNoEntry: false })?.isFile()) fs.cpSync(source, box.path(file));
  }
  fs.rmSync(box.path("skills/foreman/scripts"), { recursive: true, force: true });
  fs.cpSync(path.dirname(CLI), box.path("skills/foreman/scripts"), { recursive: true });
  box.git("init", "-q");
  box.commit("The pack");
  return box.dir;
}

/** Installs the pack as a user would, and makes it the sandbox's `foreman`, on PATH too. */
export async function useInstalledCli(box) {
  const prefix = path.join(box.outside, "prefix");
  const flags = ["--global", "--install-links", "--offline", "--prefix", prefix];
  const { code, output } = await box.start("npm", ["install", ...flags, buildPack()]);
  if (code !== 0) throw new Error(`The pack did not install:\n${output}`);
  box.link("foreman", path.join(prefix, "bin/foreman"));
  box.cli = path.join(box.bin, "foreman");
  return box;
}
