import { createHash } from "node:crypto";

/** A short, stable name for some bytes or a JSON value. */
export function digest(value: unknown): string {
  return createHash("sha256")
    .update(Buffer.isBuffer(value) ? value : JSON.stringify(value))
    .digest("hex")
    .slice(0, 16);
}
