import type { Symptom } from "../../project/findings";
import { runJob } from "../../system/process";
import { lastLines, oneLine } from "../../system/text";
import type { Team } from "../files/members";

export async function probes({ root, config }: Team, path: string): Promise<Symptom[]> {
  const results = Object.entries(config.probes).map(async ([name, { command, timeout }]): Promise<Symptom[]> => {
    const { ended, exitCode, output } = await runJob({ command, cwd: root, timeoutSeconds: timeout });
    if (exitCode === 0) return [];
    const how = ended === "timeout" ? `gave no answer in ${timeout} s` : `failed (exit ${exitCode ?? "unknown"})`;
    const said = oneLine(lastLines(output, 3));
    const message = `The probe "${name}" ${how}${said ? `: ${said}` : "."}`;
    return [{ kind: "probe", severity: "error", path, message, remedy: `Mend what it checks, and try: ${command}` }];
  });
  return (await Promise.all(results)).flat();
}
