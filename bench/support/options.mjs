import { parseArgs } from "node:util";

/** The command line's options: a whole number above 0 where the default is a number, and a switch where it is false. */
export function readOptions(defaults) {
  const typeOf = (name) => (defaults[name] === false ? "boolean" : "string");
  const options = Object.fromEntries(Object.keys(defaults).map((name) => [name, { type: typeOf(name) }]));
  const given = Object.entries(parseArgs({ options }).values).map(([name, value]) => [
    name,
    value === true || wholeNumber(name, value),
  ]);
  return { ...defaults, ...Object.fromEntries(given) };
}

function wholeNumber(name, text) {
  const value = Number(text);
  if (Number.isInteger(value) && value > 0) return value;
  throw new Error(`--${name} takes a whole number above 0`);
}
