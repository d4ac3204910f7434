import { JAVASCRIPT_SYNTAX } from "../languages/javascript";
import type { Syntax } from "../source/mask";
import { Source } from "../source/source";

/** One assignment in a configuration file. */
export interface Setting {
  /** Its name after those of the sections around it, joined by dots. */
  key: string;
  values: string[];
}

const HASHED: Syntax = { opener: /(?<line>(?<!\S)#|^;)|"""|'''|["']/ };
const MAX_LENGTH = 200_000;
const MAX_SETTINGS = 5000;

/** Flattens JSON, JavaScript, Gradle, TOML, INI, YAML, XML and ignore files, well enough to compare two versions. */
export function readSettings(path: string, whole: string): Setting[] {
  const text = whole.slice(0, MAX_LENGTH);
  if (path.endsWith("ignore"))
    return [{ key: "ignores", values: text.split(/\r?\n/).filter((line) => /^[^#\s]/.test(line)) }];
  if (path.endsWith(".xml")) return tagged(text);
  const isBraced = /\.(jsonc?|[cm]?[jt]s|gradle|kts)$/.test(path) || text.trimStart().startsWith("{");
  return isBraced ? braced(new Source(path, text, JAVASCRIPT_SYNTAX)) : lined(new Source(path, text, HASHED));
}

function braced(source: Source): Setting[] {
  const isGradle = /\.(gradle|kts)$/.test(source.path);
  const keys = new Map<number, string>();
  const pattern = isGradle
    ? /(?<![\w.])([\w.]+(?:\([" ]*\)|<\w+>)?)(?=[ \t]*[={("\w])[ \t]*=?/
    : /(?<![\w"])(\w+|" *")\s*:|\b(globalIgnores)(?=\()/;
  return source
    .find(pattern)
    .slice(0, MAX_SETTINGS)
    .map(({ 0: whole, 1: name = whole, index }) => {
      let open = source.parent(index);
      for (let depth = 0; open >= 0 && !keys.has(open) && depth < 8; depth++) open = source.parent(open);
      const own = source.bare.slice(index, index + name.length).replace(/["']/g, "");
      const key = (keys.has(open) ? `${keys.get(open)}.${own}` : own).slice(-300);
      const start = source.next(index + whole.length);
      keys.set(start, key);
      const end = source.seek(start, isGradle ? ";\n" : ",;");
      const isSection = source.code[start] === "{" && own !== "onlyIf";
      return { key, values: isSection ? [] : valuesIn(source.slice({ start, end: Math.min(end, start + 8000) })) };
    });
}

function lined(source: Source): Setting[] {
  const isYaml = /\.ya?ml$/.test(source.path);
  const settings: Setting[] = [];
  const around: { indent: number; key: string }[] = [];
  let section = "";
  for (const { 0: line, index } of source.find(/^.+/, "bare")) {
    const text = line.trim();
    const indent = line.length - line.trimStart().length;
    const continues = source.parent(index) >= 0 || (!isYaml && indent > 0 && !source.path.endsWith(".toml"));
    const [, name, value = ""] = continues ? [] : (/^(?:- )?("[^"]*"|[\w.@/*-]+)[ \t]*[=:](?!:)(.*)/.exec(text) ?? []);
    if (text.startsWith("[") && !continues) section = `${text.replace(/[[\]"]/g, "")}.`;
    else if (name) {
      while (isYaml && (around.at(-1)?.indent ?? -1) >= indent) around.pop();
      const key =
        `${isYaml && around.length > 0 ? `${around.at(-1)?.key}.` : section}${name.replaceAll('"', "")}`.slice(-300);
      around.push({ indent, key });
      settings.push({ key, values: valuesIn(value) });
    } else for (const each of valuesIn(text.replace(/^- /, ""))) settings.at(-1)?.values.push(each);
  }
  return settings;
}

function tagged(text: string): Setting[] {
  const settings: Setting[] = [];
  const open: string[] = [];
  const { bare } = new Source("", text, { opener: /(?<block><!--)/ });
  for (const [, closing, name = "", attributes = "", content = ""] of bare.matchAll(
    /<(\/?)([\w.-]+)(?![\w.-])([^<>]*)>([^<]*)/g,
  )) {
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

function valuesIn(text: string): string[] {
  const words = text.slice(0, 8000).match(/(?:"[^"\n]*"|'[^'\n]*'|[^\s,"'[\]()])+/g) ?? [];
  return words.map((word) => word.replace(/^(["'])(.*)\1$/, "$2").replaceAll("\\\\", "\\"));
}
