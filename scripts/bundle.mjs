// Builds the one dependency-free file that hosts run, and the licence notices of what is inside it.
//   node scripts/bundle.mjs [folder]   write it (by default, over the committed one)
//   node scripts/bundle.mjs --check    fail if the committed one is stale
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { build, transform } from "esbuild";

const root = fileURLToPath(new URL("..", import.meta.url));
const committed = path.join(root, "skills/foreman/scripts");

const sources = fs
  .readdirSync(path.join(root, "cli"), { recursive: true })
  .map((file) => file.replaceAll(path.sep, "/"))
  .filter((file) => /(?<!\.d)\.ts$/.test(file))
  .sort();
const partName = (file) => (file === "commands/main.ts" ? "main" : file.slice(0, -".ts".length).replaceAll("/", "."));

const { outputFiles, metafile } = await build({
  absWorkingDir: root,
  // Making each file an entry gives each a part of its own.
  entryPoints: sources.map((file) => ({ in: `cli/${file}`, out: partName(file) })),
  bundle: true,
  platform: "node",
  target: "node20",
  format: "esm",
  splitting: true,
  outdir: "parts",
  chunkNames: "[hash]",
  mainFields: ["module", "main"],
  minify: true,
  legalComments: "none",
  loader: { ".md": "text", ".sh": "text", ".yml": "text", ".txt": "text" },
  metafile: true,
  write: false,
});
const program = [
  "#!/usr/bin/env node\n// Generated from cli/ by `npm run bundle`. Licences: NOTICES.txt.",
  fs.readFileSync(path.join(root, "scripts/loader.cjs"), "utf8"),
  ...(await Promise.all(reachedFromMain().map(partLine))),
];
const files = { "foreman.cjs": `${program.join("\n")}\n`, "NOTICES.txt": notices(Object.keys(metafile.inputs)) };

if (process.argv[2] === "--check") {
  for (const [name, text] of Object.entries(files)) {
    const file = path.join(committed, name);
    if (fs.existsSync(file) && fs.readFileSync(file, "utf8") === text) continue;
    console.error(`skills/foreman/scripts/${name} is stale: raise the version and run \`npm run bundle\`.`);
    process.exitCode = 1;
  }
} else {
  const folder = process.argv[2] ?? committed;
  fs.mkdirSync(folder, { recursive: true });
  for (const [name, text] of Object.entries(files)) {
    fs.writeFileSync(path.join(folder, name), text, { mode: name.endsWith(".cjs") ? 0o755 : 0o644 });
  }
}

/** No module is loaded for its side effects, so imports that name nothing are dropped. */
function reachedFromMain() {
  const parts = new Map(
    outputFiles.map((file) => [`./${path.basename(file.path)}`, file.text.replace(/\bimport"\.\/[\w.-]+\.js";/g, "")]),
  );
  const reached = new Set(["./main.js"]);
  for (const name of reached) {
    for (const [, next] of parts.get(name).matchAll(/(?:from|import\()"(\.\/[\w.-]+\.js)"/g)) reached.add(next);
  }
  return [...reached].map((name) => ({ name, text: parts.get(name) }));
}

/** A part as the loader reads it: CommonJS, on one line, in ASCII. */
async function partLine({ name, text }) {
  const supported = { "dynamic-import": false, "template-literal": false };
  // The general way to import a default copies every key of the module, which adds up at start.
  const plain = text.replace(/\bimport ([\w$]+) from("node:[\w/]+");/g, "var $1=require($2);");
  const { code } = await transform(plain, { format: "cjs", target: "node20", minify: true, supported });
  const line = code.trimEnd().replace(/[^\0-~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  if (/[\r\n]/.test(line)) throw new Error(`${name} does not fit on one line`);
  return `//: ${name} ${line}`;
}

function notices(inputs) {
  const folders = inputs.flatMap((input) => input.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []);
  return [".", ...new Set(folders.sort())].map((folder) => notice(path.join(root, folder))).join("\n\n");
}

function notice(folder) {
  const { name, license } = JSON.parse(fs.readFileSync(path.join(folder, "package.json"), "utf8"));
  const file = fs.readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  if (!file) throw new Error(`${name} has no licence file to bundle`);
  const text = fs.readFileSync(path.join(folder, file), "utf8").replaceAll("\r\n", "\n").trim();
  return `===== ${name} (${license}) =====\n\n${text}\n`;
}
