/** A role file serves the hosts as a subagent and the CLI as a prompt. The prompt is what follows its front matter. */
export function roleText(file: string): string {
  return file.replace(/^---\n.*?\n---\n/s, "").trim();
}
