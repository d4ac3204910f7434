import { brief } from "../../system/text";
import type { Finding } from "../../tasks/receipt";

export function findingLine({ kind, path, line, message }: Finding): string {
  return `${brief(path, 200)}${line ? `:${line}` : ""}: ${brief(message, 400)} [${kind}]`;
}
