// Builds the one dependency-free file that hosts run, and the licence notices of what is inside it.
//   node scripts/bundle.mjs [folder]   write it (by default, over the committed one)
//   node scripts/bundle.mjs --check    fail if the committed one is stale
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const root = fileURLToPath(new URL("..", import.meta.url));
const committed = path.join(root, "skills/foreman/scripts");

const { outputFiles, metafile } = await build({
  absWorkingDir: root,
  entryPoints: ["cli/commands/main.ts"],
  bundle: true,
  platform: "node",
  target: "node20",
  format: "cjs",
  mainFields: ["module", "main"],
  minify: true,
  lineLimit: 400,
  legalComments: "none",
  loader: { ".md": "text", ".sh": "text", ".yml": "text", ".txt": "text" },
  banner: { js: "#!/usr/bin/env node\n// Generated from cli/ by `npm run bundle`. Licences: NOTICES.txt." },
  metafile: true,
  write: false,
});
const files = { "foreman.cjs": outputFiles[0].text, "NOTICES.txt": notices(Object.keys(metafile.inputs)) };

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
