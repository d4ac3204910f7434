export const LEAVE_THE_SANDBOX =
  "Run this command outside the sandbox: ask for escalated permissions, or have the user run it in a terminal. Or start Codex with `--add-dir .git -c sandbox_workspace_write.network_access=true`.";

export function inCodexSandbox(): boolean {
  return (
    process.env.CODEX_SANDBOX_NETWORK_DISABLED === "1" ||
    Boolean(process.env.CODEX_SANDBOX ?? process.env.CODEX_THREAD_ID)
  );
}
