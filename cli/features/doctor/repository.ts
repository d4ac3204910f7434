import type { Subject, Symptom } from "../../project/findings";
import { worksOutsideGit } from "../../project/project";
import { tryGit } from "../../system/git";

export function repository({ project }: Subject): Symptom[] {
  if (worksOutsideGit(project)) return [];
  if (!project.repository) {
    const message = "The project is not in a git repository, which the gate needs.";
    return [{ kind: "no-repository", severity: "error", path: null, message, remedy: "Run `foreman init`." }];
  }
  if (["GIT_AUTHOR_IDENT", "GIT_COMMITTER_IDENT"].every((name) => tryGit(project.root, ["var", name]))) return [];
  const message = "Git has no name and email for you, so `foreman done` cannot commit.";
  const remedy = 'Run `git config user.name "Your Name"` and `git config user.email you@example.com`.';
  return [{ kind: "git-identity", severity: "warning", path: null, message, remedy }];
}
