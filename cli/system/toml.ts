import { parse, TomlError, type TomlTable } from "smol-toml";

/** Text that is not valid TOML gives an empty table, and the reason. */
export function parseToml(text: string): { table: TomlTable; error?: string } {
  try {
    return { table: parse(text, { integersAsBigInt: true }) };
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const reason = error.message.split("\n")[0]?.replace(/^Invalid TOML document: /, "");
    return { table: {}, error: `${reason} at line ${error.line}` };
  }
}
