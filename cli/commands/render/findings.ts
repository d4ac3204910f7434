import type { Finding } from "../../backlog/receipt";
import { brief } from "../../system/text";

export function findingLine({ kind, path, line, message }: Finding): string {
  return `${brief(path, 200)}${line ? `:${line}` : ""}: ${brief(message, 400)} [${kind}]`;
}
