import fs from "node:fs";
import path from "node:path";
import type { Finding } from "../../project/findings";
import { PROJECTS } from "../../project/layouts/ocws";
import { findRepository, gitList } from "../../system/git";
import { about, type Site } from "./site";

/** infra.md holds passwords, so it is looked for and never opened. */
export function infraFindings({ root, projects, seen }: Site): Finding[] {
  const placeOf = (project: string): string => `${PROJECTS}/${project}/infra.md`;
  const isExpected = (project: string): boolean =>
    [...seen.values()].some(({ place, isEarliestForm }) => place.project === project && !isEarliestForm);
  const missing = projects
    .filter((project) => !fs.existsSync(path.join(root, placeOf(project))) && isExpected(project))
    .map((project) =>
      about(placeOf(project))(
        "missing-file",
        "info",
        "is missing",
        "Write it if the project has servers or keys, and keep it out of git.",
      ),
    );
  if (projects.length === 0 || !findRepository(root)) return missing;

  const seenByGit = gitList(root, [
    "ls-files",
    "-zt",
    "--cached",
    "--others",
    "--exclude-standard",
    "--",
    ...projects.map(placeOf),
  ]);
  const exposed = seenByGit.map((entry) => {
    const found = about(entry.slice(2));
    return entry.startsWith("?")
      ? found("exposed-infra", "warning", "holds passwords, and git does not ignore it", "Add infra.md to .gitignore.")
      : found(
          "exposed-infra",
          "error",
          "holds passwords, and git tracks it",
          "Run `git rm --cached` on it, add infra.md to .gitignore, and change any password that was committed.",
        );
  });
  return [...missing, ...exposed];
}
