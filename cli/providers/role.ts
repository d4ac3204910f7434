/** A role file serves the hosts as a subagent and the CLI as a prompt. The prompt is what follows its front matter. */
export function roleText(file: string): string {
  return file.replace(/^---\n.*?\n---\n/s, "").trim();
}

/** Whether this foreman was called by the implementer of an unattended loop. */
export function isImplementer(): boolean {
  return process.env.FOREMAN_ROLE === "implementer";
}
