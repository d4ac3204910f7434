import { execFileSync } from "node:child_process";
import { Change } from "../../../cli/gate/change/change";
import { guard } from "../../../cli/gate/guard/guard";
import { findRepository } from "../../../cli/system/git";
import { Sandbox } from "../../support/sandbox";

let box;

/** The change from one set of files to that set with some edits, in a real repository. `null` removes a file. */
export function changeOf(files, edits) {
  if (!box) {
    box = new Sandbox();
    box.git("init", "-q");
  }
  const commit = (mark, some) => {
    const entries = Object.entries(some).map(([path, content]) => {
      const text = typeof content === "string" ? content : JSON.stringify(content, null, 2);
      return content === null ? `D ${path}\n` : `M 644 inline ${path}\ndata ${Buffer.byteLength(text)}\n${text}\n`;
    });
    return `commit refs/heads/case\nmark :${mark}\ncommitter A <a@example.com> 0 +0000\ndata 0\n${entries.join("")}\nget-mark :${mark}\n`;
  };
  const input = commit(1, files) + commit(2, edits);
  const options = { cwd: box.dir, env: box.env, input, encoding: "utf8" } as const;
  const [base, head] = execFileSync("git", ["fast-import", "--quiet", "--force"], options).trim().split("\n");
  return new Change(findRepository(box.dir), base, head, () => false);
}

export function findings(files, edits, exemptions = []) {
  return guard({ change: changeOf(files, edits), prefix: "", exemptions, reviewers: [] });
}

/** The kinds of block that a change has, or else of notice after a "?", or else "". */
export function verdict(files, edits) {
  const all = findings(files, edits);
  const kinds = (level) => [...new Set(all.filter(({ severity }) => severity === level).map(({ kind }) => kind))];
  return (
    kinds("block").join() ||
    kinds("notice")
      .map((kind) => `?${kind}`)
      .join()
  );
}

/** The verdict on one replacement in one of some files. */
export function replacing(files, path, from, to) {
  const edited = files[path].replace(from, to);
  if (edited === files[path]) throw new Error(`${path} does not hold ${from}`);
  return verdict(files, { [path]: edited });
}
