import { hash } from "node:crypto";

/** A short hash (16 hex digits of SHA-256) of some bytes or a JSON value. */
export function digest(value: unknown): string {
  return hash("sha256", Buffer.isBuffer(value) ? value : JSON.stringify(value)).slice(0, 16);
}
