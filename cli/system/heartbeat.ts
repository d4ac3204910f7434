import fs from "node:fs";
import { unlessMissing } from "./errors";

const BEAT_MS = 1000;
/** Covers a late beat, and the moments that a killed process's children take to end. */
const MARGIN_MS = 5000;

/** Keeps a file's time current, so that a later process can tell when this one ended. Returns the function that stops. */
export function startHeartbeat(file: string): () => void {
  const beat = (): void => unlessMissing(() => fs.utimesSync(file, new Date(), new Date()));
  const timer = setInterval(beat, BEAT_MS).unref();
  beat();
  return () => clearInterval(timer);
}

/** Tells the files that were written after the process that kept this heartbeat had ended. */
export function writtenAfterHeartbeat(heartbeatFile: string): (file: string) => boolean {
  const timeOf = (file: string): number | undefined => unlessMissing(() => fs.lstatSync(file).mtimeMs);
  const ended = (timeOf(heartbeatFile) ?? Number.POSITIVE_INFINITY) + MARGIN_MS;
  return (file) => (timeOf(file) ?? 0) > ended;
}
