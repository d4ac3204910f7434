import { isUtf8 } from "node:buffer";

// A file's name is bytes. In one that is not UTF-8, each byte above 127 becomes a lone surrogate, as in Python.
const RAW_BYTE = /([\udc80-\udcff])/u;
const OFFSET = 0xdc00;

/** Decodes names that are separated by NUL. */
export function decodeLosslessly(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString("utf8");
  const decode = (name: string): string =>
    isUtf8(Buffer.from(name, "latin1"))
      ? Buffer.from(name, "latin1").toString("utf8")
      : name.replace(/[\x80-\xff]/g, (byte) => String.fromCharCode(OFFSET + byte.charCodeAt(0)));
  return bytes.toString("latin1").split("\0").map(decode).join("\0");
}

export function encodeLosslessly(text: string): Buffer {
  const parts = text.split(RAW_BYTE);
  return Buffer.concat(parts.map((part, at) => (at % 2 ? Buffer.of(part.charCodeAt(0) - OFFSET) : Buffer.from(part))));
}

/** Whether a name is not UTF-8. It can be passed on git's stdin or, encoded, to `fs`, but not as an argument. */
export function hasRawBytes(name: string): boolean {
  return RAW_BYTE.test(name);
}
