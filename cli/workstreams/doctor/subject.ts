import type { Finding } from "../../project/findings";
import type { Workstream } from "../files/find";

/** A workstream, with its folder's path from the workspace's top. */
export interface Examined extends Workstream {
  place: string;
}

/** Makes the findings about one file or folder. A message goes on from its path. */
export function about(
  path: string,
): (kind: string, severity: Finding["severity"], message: string, remedy: string) => Finding {
  return (kind, severity, message, remedy) => ({ kind, severity, path, message: `${path} ${message}`, remedy });
}
