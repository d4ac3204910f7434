import type { Command } from "commander";
import { maskSecrets, secretIn } from "../system/secrets";
import { print } from "./output";

/** The options and arguments that hold free text, which foreman stores. Criteria are never masked. */
const FREE_TEXT_OPTIONS = [
  ...["reason", "notes", "explain", "message", "adhoc", "description"],
  ...["objective", "scope", "outOfScope", "reference", "phase", "next", "did", "blocker", "note", "decision", "role"],
];
const FREE_TEXT_ARGUMENTS = ["text", "goal", "description"];

/** Masks the free text that a verb was given, before the verb sees it. */
export function maskInput(_program: Command, verb: Command): void {
  // `remember` must see the real text: it refuses a secret, and tells the agent to note the secret's location instead.
  if (verb.name() === "remember") return;
  let found = false;
  const mask = (text: string): string => {
    const masked = maskSecrets(text);
    found ||= masked !== text;
    return masked;
  };

  for (const name of FREE_TEXT_OPTIONS) {
    const value = verb.getOptionValue(name);
    if (typeof value !== "string" && !Array.isArray(value)) continue;
    const masked = Array.isArray(value) ? value.map(mask) : mask(value);
    verb.setOptionValueWithSource(name, masked, verb.getOptionValueSource(name) ?? "cli");
  }
  for (const [at, argument] of verb.registeredArguments.entries()) {
    const given = [verb.processedArgs[at] ?? []].flat().join(" ");
    const masked = FREE_TEXT_ARGUMENTS.includes(argument.name()) ? mask(given) : given;
    if (masked === given) continue;
    verb.processedArgs[at] = argument.variadic ? [masked] : masked;
    verb.args.splice(at, argument.variadic ? verb.args.length : 1, masked);
  }
  if (found) print("stderr", "Warning: what looks like a secret in your text is stored as [hidden].\n");

  const criteria: string[] = ["accept", "run"].flatMap((name) => verb.getOptionValue(name) ?? []);
  const kindOfSecret = criteria.map((text) => secretIn(text)).find(Boolean);
  if (!kindOfSecret) return;
  const warning = `a criterion holds ${kindOfSecret}, and is stored as written. Use an environment variable instead.`;
  print("stderr", `Warning: ${warning}\n`);
}
