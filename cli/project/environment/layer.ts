import fs from "node:fs";
import path from "node:path";
import { unlessMissing } from "../../system/errors";
import { isFile, listFolder } from "../../system/files";
import { shellWord } from "../../system/text";
import { batchFileFor } from "../../system/windows";
import { pointersToOtherTrees, programsOf, type Relocate, realPathIfExists, sitesOf } from "./trees";

/** The .pth file that adds the base venv's packages. It must sort first, since other .pth files import from them. */
const BASE_PTH = "0-foreman.pth";
const INTERPRETER = /^(python|pypy)[\d.]*t?$/;
/** The second form is what installers write where the interpreter's path is long or holds a space. */
const PYTHON_SCRIPT = /^#!(.*python|\/bin\/sh\n'''exec')/;
const WRAPPER = '#!/bin/sh\nexec "$(dirname "$0")/python" ';

/**
 * Makes `layer` a thin venv that reads the packages of `base`, but whose editable installs lead to the right tree.
 * Packages installed through the layer go into the layer, and are kept when this runs again.
 * What is built inside the other tree is not carried over: compiled extensions, and the links of setuptools' strict mode.
 */
export function layerVenv(base: string, layer: string, relocate: Relocate): void {
  writeIfMissing(path.join(layer, ".gitignore"), "*\n");
  for (const site of sitesOf(base)) layerSite(site, path.join(layer, path.relative(base, site)), relocate);
  const programs = programsOf(base);
  (programs === "bin" ? layerPrograms : layerWindowsPrograms)(path.join(base, programs), path.join(layer, programs));
  const folder = programs === "bin" ? "$VIRTUAL_ENV/bin" : '$(cygpath "$VIRTUAL_ENV")/Scripts';
  writeIfMissing(
    path.join(layer, programs, "activate"),
    `export VIRTUAL_ENV=${shellWord(layer)}\nexport PATH="${folder}:$PATH"\n`,
  );
  writeIfMissing(path.join(layer, "pyvenv.cfg"), fs.readFileSync(path.join(base, "pyvenv.cfg"), "utf8"));
}

function layerSite(base: string, own: string, relocate: Relocate): void {
  const further = unlessMissing(() => fs.readFileSync(path.join(base, BASE_PTH), "utf8")) ?? "";
  writeIfMissing(path.join(own, BASE_PTH), `${base}\n${further}`);
  for (const pointer of pointersToOtherTrees(base, relocate)) {
    const file = path.join(own, pointer.name);
    if ("link" in pointer) addLink(file, pointer.link);
    else if (writeIfMissing(file, pointer.text) && file.endsWith(".egg-link"))
      copyEggInfo(path.join(base, pointer.name), own);
  }
  // Python does not read the .pth files of a folder that was itself added by a .pth file.
  for (const name of listFolder(base).filter((each) => each.endsWith(".pth"))) {
    writeIfMissing(
      path.join(own, name),
      `import site; site.addpackage(${JSON.stringify(base)}, ${JSON.stringify(name)}, None)\n`,
    );
  }
}

/** Scripts need an egg link's metadata. It is beside the code and not in git, so a new worktree lacks it. */
function copyEggInfo(eggLink: string, site: string): void {
  const [source = ""] = fs.readFileSync(eggLink, "utf8").split(/\r?\n/);
  for (const name of listFolder(source).filter((each) => each.endsWith(".egg-info")))
    fs.cpSync(path.join(source, name), path.join(site, name), { recursive: true });
}

/** Programs are wrapped, not linked, since an installer would write through a link into the user's venv. */
function layerPrograms(base: string, own: string): void {
  for (const name of listFolder(base).filter((each) => !/^(de)?activate/i.test(each))) {
    const [from, to] = [path.join(base, name), path.join(own, name)];
    if (exists(to) || !isFile(from)) continue;
    if (INTERPRETER.test(name)) addLink(to, realPathIfExists(from));
    else writeIfMissing(to, wrapperFor(from), 0o755);
  }
}

/**
 * A venv's python.exe looks for the pyvenv.cfg above it, so a copy belongs to the layer. A script such as pytest.exe
 * names the base's Python, but is also a zip file that the layer's Python can run.
 */
function layerWindowsPrograms(base: string, own: string): void {
  fs.mkdirSync(own, { recursive: true });
  for (const name of listFolder(base).filter((each) => /\.(exe|dll)$/i.test(each))) {
    const [from, to] = [path.join(base, name), path.join(own, name)];
    const wrapper = to.slice(0, -".exe".length);
    if (exists(to) || exists(wrapper)) continue;
    if (/^(python|pypy)[\d.]*[tw]?\.exe$|\.dll$/i.test(name)) {
      fs.copyFileSync(from, to);
      continue;
    }
    const isScript = fs.readFileSync(from).subarray(-512).includes("__main__.py");
    const command = isScript ? [path.join(own, "python.exe"), from] : [from];
    writeIfMissing(`${wrapper}.cmd`, batchFileFor(command));
    writeIfMissing(wrapper, `#!/bin/sh\nexec ${command.map(shellWord).join(" ")} "$@"\n`, 0o755);
  }
}

function wrapperFor(program: string): string {
  const head = firstBytesOf(program);
  if (head.startsWith(WRAPPER)) return fs.readFileSync(program, "utf8");
  return `${PYTHON_SCRIPT.test(head) ? WRAPPER : "#!/bin/sh\nexec "}${shellWord(program)} "$@"\n`;
}

function firstBytesOf(file: string): string {
  const descriptor = fs.openSync(file, "r");
  try {
    const head = Buffer.alloc(512);
    return head.toString("utf8", 0, fs.readSync(descriptor, head));
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Writes a file unless it is there, and returns whether it did. */
function writeIfMissing(file: string, text: string, mode?: number): boolean {
  if (exists(file)) return false;
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text, { mode });
  return true;
}

function addLink(file: string, target: string): void {
  if (exists(file)) return;
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.symlinkSync(target, file);
}

function exists(file: string): boolean {
  return fs.lstatSync(file, { throwIfNoEntry: false }) !== undefined;
}
