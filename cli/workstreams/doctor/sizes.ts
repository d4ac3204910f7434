import type { Finding } from "../../project/findings";
import type { Markdown } from "../../system/markdown/markdown";
import { shellWord } from "../../system/text";
import { about, type Examined } from "./subject";

const STATUS_LINES = 15;
const MEMORY_LINES = { aim: 50, most: 80 };

export function statusFindings({ id, place }: Examined, status: Markdown | undefined): Finding[] {
  const finding = about(`${place}/STATUS.md`);
  const lines = status?.text.replace(/<!--[\s\S]*?(-->|$)/g, "").match(/\S.*/g)?.length ?? 0;
  if (lines === 0) {
    const remedy = `Run \`foreman stream update ${shellWord(id)} --phase "…" --next "…"\`.`;
    return [finding("missing-file", "warning", status ? "is empty." : "is missing.", remedy)];
  }
  if (lines <= STATUS_LINES) return [];
  const remedy = "Keep only where the work stands, and move the rest to MEMORY.md.";
  return [finding("oversize-status", "warning", `has ${lines} lines, over the limit of ${STATUS_LINES}.`, remedy)];
}

export function memoryFindings({ place }: Examined, memory: Markdown | undefined): Finding[] {
  const lines = memory?.text.trimEnd().split("\n").length ?? 0;
  if (lines <= MEMORY_LINES.aim) return [];
  const isOver = lines > MEMORY_LINES.most;
  const message = `has ${lines} lines, over the ${isOver ? `limit of ${MEMORY_LINES.most}` : `aim of ${MEMORY_LINES.aim}`}.`;
  const remedy = "Move the detail to the workstream's docs/.";
  return [about(`${place}/MEMORY.md`)("oversize-memory", isOver ? "warning" : "info", message, remedy)];
}
