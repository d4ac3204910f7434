import type { TomlTable } from "smol-toml";

/** Text that is not valid TOML gives an empty table, and the reason. */
export function parseToml(text: string): { table: TomlTable; error?: string } {
  // Loaded on use, since the daily commands read no TOML.
  const { parse, TomlError }: typeof import("smol-toml") = require("smol-toml");
  try {
    return { table: parse(text, { integersAsBigInt: true }) };
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const reason = error.message.split("\n")[0]?.replace(/^Invalid TOML document: /, "");
    return { table: {}, error: `${reason} at line ${error.line}` };
  }
}
