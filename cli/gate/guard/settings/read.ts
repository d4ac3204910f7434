import { type ParseError, parse as parseJsonc, printParseErrorCode } from "jsonc-parser";
import { parseToml } from "../../../system/toml";
import { parseYaml } from "../../../system/yaml";
import { parseJavaScript, propertyName, spanOf, withoutTypes } from "../languages/javascript-syntax";
import { findRegions } from "../source/mask";
import { Source } from "../source/source";

/** One assignment in a configuration file. */
export interface ConfigEntry {
  /** Its name after those of the sections around it, joined by dots. */
  key: string;
  values: string[];
}

const MAX_KEY_LENGTH = 300;
const MAX_VALUE_LENGTH = 8000;

/** Flattens a configuration file, so that two versions can be compared. It throws if the file cannot be parsed. */
export function readSettings(path: string, text: string): ConfigEntry[] {
  if (path.endsWith("ignore")) {
    return [{ key: "ignores", values: text.split(/\r?\n/).filter((line) => /^[^#\s]/.test(line)) }];
  }
  if (/\.[cm]?[jt]s$/.test(path)) return fromJavaScript(path, text);
  if (/\.jsonc?$/.test(path) || (path.endsWith(".eslintrc") && /^\s*[{/]/.test(text))) return fromJson(text);
  if (/\.(ya?ml|eslintrc)$/.test(path)) return fromYaml(text);
  if (path.endsWith(".toml")) return fromToml(text);
  if (path.endsWith(".xml")) return fromXml(text);
  return /\.(gradle|kts)$/.test(path) ? fromGradle(text) : fromIni(text);
}

function fromJson(text: string): ConfigEntry[] {
  const errors: ParseError[] = [];
  const data = parseJsonc(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return flatten(data);
  throw new Error(`${printParseErrorCode(first.error)} at line ${text.slice(0, first.offset).split("\n").length}`);
}

function fromYaml(text: string): ConfigEntry[] {
  const { document, fault } = parseYaml(text);
  if (fault) throw new Error(fault);
  return flatten(document.toJS());
}

function fromToml(text: string): ConfigEntry[] {
  const { table, error } = parseToml(text);
  if (error) throw new Error(error);
  return flatten(table);
}

/** The tables in an array share the array's key. */
function flatten(data: unknown, section?: string): ConfigEntry[] {
  if (Array.isArray(data)) return data.flatMap((item) => flatten(item, section));
  if (typeof data !== "object" || data === null) return [];
  return Object.entries(data).flatMap(([name, value]) => {
    const key = keyIn(section, name);
    const values = [value].flat(4).flatMap((item) => (typeof item === "object" ? [] : String(item)));
    return [{ key, values }, ...flatten(value, key)];
  });
}

/** Every property of every object. A value is read as it is written, and never computed. */
function fromJavaScript(path: string, text: string): ConfigEntry[] {
  const { source, nodes } = parseJavaScript(path, text);
  const sections: { key: string; end: number }[] = [];
  return nodes.flatMap((node) => {
    const { start, end } = spanOf(node);
    if (node.type === "CallExpression" && source.code.endsWith("globalIgnores", spanOf(node.callee).end)) {
      return { key: "globalIgnores", values: valuesIn(source.slice({ start: spanOf(node.callee).end, end })) };
    }
    if (node.type !== "ObjectProperty" || node.shorthand) return [];
    while ((sections.at(-1)?.end ?? Number.POSITIVE_INFINITY) <= start) sections.pop();
    const key = keyIn(sections.at(-1)?.key, propertyName(node.key, node.computed) ?? "");
    sections.push({ key, end });
    const value = withoutTypes(node.value);
    return { key, values: value.type === "ObjectExpression" ? [] : valuesIn(source.slice(spanOf(value))) };
  });
}

function fromGradle(text: string): ConfigEntry[] {
  const source = new Source("", text, findRegions(text, { opener: /(?<line>\/\/)|(?<block>\/\*)|"""|'''|["']/ }));
  /** By the offset where the value starts. */
  const keys = new Map<number, string>();
  const assignments = source.find(/(?<![\w.])([\w.]+(?:\([" ]*\)|<\w+>)?)(?=[ \t]*[={("\w])[ \t]*=?/);
  return assignments.map(({ 0: whole, 1: masked = "", index }) => {
    let open = source.parent(index);
    for (let depth = 0; open >= 0 && !keys.has(open) && depth < 8; depth++) open = source.parent(open);
    const name = source.uncommented.slice(index, index + masked.length).replace(/["']/g, "");
    const key = keyIn(keys.get(open), name);
    const start = source.next(index + whole.length);
    keys.set(start, key);
    const isSection = source.code[start] === "{" && name !== "onlyIf";
    return { key, values: isSection ? [] : valuesIn(source.slice({ start, end: source.seek(start, ";\n") })) };
  });
}

function fromIni(text: string): ConfigEntry[] {
  const source = new Source("", text, findRegions(text, { opener: /(?<line>(?<!\S)#|^;)|["']/ }));
  const settings: ConfigEntry[] = [];
  let section: string | undefined;
  for (const [line] of source.find(/^.+/, "uncommented")) {
    // An indented line continues the value above it.
    const [, name, value = ""] = /^("[^"]*"|[\w.@/*-]+)[ \t]*[=:](?!:)(.*)/.exec(line) ?? [];
    if (line.startsWith("[")) section = line.trim().replace(/[[\]"]/g, "");
    else if (name) settings.push({ key: keyIn(section, name.replaceAll('"', "")), values: valuesIn(value) });
    else settings.at(-1)?.values.push(...valuesIn(line));
  }
  return settings;
}

function fromXml(text: string): ConfigEntry[] {
  const settings: ConfigEntry[] = [];
  const open: string[] = [];
  const { uncommented } = new Source("", text, findRegions(text, { opener: /(?<block><!--)/ }));
  const tags = uncommented.matchAll(/<(\/?)([\w.-]+)(?![\w.-])([^<>]*)>([^<]*)/g);
  for (const [, closing, name = "", attributes = "", content = ""] of tags) {
    if (closing) open.pop();
    else if (!attributes.endsWith("/")) {
      // A plugin's settings are known by the plugin's name.
      if (name === "artifactId" && open.at(-1) === "plugin") open[open.length - 1] = content.trim();
      open.push(name);
      settings.push({ key: open.slice(-8).join("."), values: valuesIn(content) });
    }
  }
  return settings;
}

function keyIn(section: string | undefined, name: string): string {
  return (section === undefined ? name : `${section}.${name}`).slice(-MAX_KEY_LENGTH);
}

function valuesIn(text: string): string[] {
  const words = text.slice(0, MAX_VALUE_LENGTH).match(/(?:"[^"\n]*"|'[^'\n]*'|[^\s,"'[\]()])+/g) ?? [];
  return words.map((word) => word.replace(/^(["'])(.*)\1$/, "$2").replaceAll("\\\\", "\\"));
}
