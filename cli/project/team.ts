import { readText } from "../system/files";
import { parseJson } from "../system/json";
import { projectAt } from "./project";

/** A member's role in the settings. Read without the schema, which `next` has no time to load. */
export function configuredRole(root: string, member: string): string | undefined {
  const { file, name } = projectAt(root).config;
  const content = readText(file, name);
  const config = (content && parseJson(content.text, name)) as
    | { team?: Record<string, { role?: unknown }> }
    | undefined;
  const role = config?.team?.[member]?.role;
  return typeof role === "string" ? role : undefined;
}
