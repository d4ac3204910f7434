import path from "node:path";
import { shellWord } from "../../system/text";
import type { Ecosystem } from "./ecosystem";
import type { Folder } from "./folder";

const MANIFESTS = ["pyproject.toml", "setup.py", "setup.cfg", "requirements.txt", "Pipfile", "manage.py"];
const MAX_FILES_READ = 500;

interface Environment {
  manager: "uv" | "poetry" | "pip";
  /** What goes before a program so that it runs with the project's packages, `tool` among them. */
  run(tool: string): string;
}

export const python: Ecosystem = {
  manifests: MANIFESTS,
  tools: /\b(python3?|pytest|unittest|uv|poetry|tox|nox|ruff|mypy|pyright)\b/i,
  // pytest searches everything below, unless it is told where to look.
  coversPackages(folder) {
    const tests = pythonTests(folder);
    return tests.length > 0 && usesPytest(folder, tests) && !hasPytestOption(folder, "testpaths");
  },
  detect(folder) {
    const manifest = folder.find(...MANIFESTS);
    // With no manifest, a stray scripts/test_connection.py does not make a Python project.
    const tests = pythonTests(folder).filter(({ file }) => manifest || !/^(scripts|tools|docs?)\//.test(file));
    if (!manifest && tests.length === 0) return undefined;
    const environment = environmentOf(folder);
    const pytest = usesPytest(folder, tests);
    const test = pytest ? pytestCommand : unittestCommand;
    return {
      language: "python",
      checks: {
        typecheck: typeChecker(folder, environment),
        lint: linter(folder, environment),
        test: tests.length > 0 ? test(folder, environment, tests) : undefined,
      },
      testFramework: pytest ? "pytest" : "unittest",
      packageManager: manifest && environment.manager,
      bootstrap: bootstrap(folder, environment),
    };
  },
};

function pyproject(folder: Folder, key: string): unknown {
  return folder.toml("pyproject.toml", key);
}

function environmentOf(folder: Folder): Environment {
  const hasPyproject = folder.config("pyproject.toml") !== "";
  const isLocked = (file: string): boolean => hasPyproject && folder.upwards().some((above) => above.find(file));
  if (isLocked("uv.lock") || pyproject(folder, "tool.uv")) {
    return { manager: "uv", run: (tool) => `uv run ${extraFor(tool, folder)}` };
  }
  if (isLocked("poetry.lock") || pyproject(folder, "tool.poetry"))
    return { manager: "poetry", run: () => "poetry run " };
  return { manager: "pip", run: () => "" };
}

/** uv installs an extra only when asked. */
function extraFor(tool: string, folder: Folder): string {
  const extras = Object.entries(pyproject(folder, "project.optional-dependencies") ?? {});
  const namesTool = (requirement: unknown): boolean => new RegExp(`^${tool}\\b`).test(String(requirement));
  const [extra] = extras.find(([, requirements]) => [requirements].flat().some(namesTool)) ?? [];
  return extra ? `--extra ${shellWord(extra)} ` : "";
}

/** `-m` puts the project's root on the import path, which a tool's own script does not. */
function interpreter({ manager, run }: Environment, tool: string): string {
  return manager === "pip" ? "python3" : `${run(tool)}python`;
}

/** The text of pytest's and mypy's INI files. */
function iniSettings(folder: Folder): string {
  return ["pytest.ini", "setup.cfg", "tox.ini"].map((file) => folder.config(file)).join("\n");
}

function hasPytestOption(folder: Folder, name: string): boolean {
  const inToml = pyproject(folder, `tool.pytest.ini_options.${name}`) ?? pyproject(folder, `tool.pytest.${name}`);
  return new RegExp(`^${name}\\b`, "m").test(iniSettings(folder)) || inToml !== undefined;
}

function usesPytest(folder: Folder, tests: readonly TestModule[]): boolean {
  const lists = folder.files.filter((file) => /(^|\/)[^/]*requirements[^/]*(\/[^/]+)?\.(txt|in)$/.test(file));
  const declared = [
    iniSettings(folder),
    ...["pyproject.toml", "setup.py", "Pipfile", ...lists].map((file) => folder.config(file)),
  ];
  return (
    folder.has("pytest.ini") ||
    declared.some((text) => /^[^#\n]*\bpytest\b/m.test(text)) ||
    folder.files.some((file) => path.posix.basename(file) === "conftest.py") ||
    tests.some((test) => test.needsPytest)
  );
}

function pytestCommand(folder: Folder, environment: Environment): string {
  const importPath = hidesSource(folder, environment) && !hasPytestOption(folder, "pythonpath");
  return `${interpreter(environment, "pytest")} -m pytest${importPath ? " -o pythonpath=src" : ""}`;
}

function unittestCommand(folder: Folder, environment: Environment, tests: readonly TestModule[]): string {
  const program = interpreter(environment, "unittest");
  if (/django/i.test(folder.config("manage.py"))) return `${program} manage.py test`;
  const importPath = hidesSource(folder, environment) ? "PYTHONPATH=src " : "";
  return discoveryArguments(folder, tests)
    .map((words) => `${importPath}${program} -m unittest discover ${words.map(shellWord).join(" ")}`.trimEnd())
    .join(" && ");
}

/** Whether the code is under src/, where nothing finds it unless the package is installed. */
function hidesSource(folder: Folder, { manager }: Environment): boolean {
  const installed = manager !== "pip" && pyproject(folder, "build-system");
  return !installed && folder.files.some((file) => file.startsWith("src/") && file.endsWith(".py"));
}

function typeChecker(folder: Folder, environment: Environment): string | undefined {
  const ini = [iniSettings(folder), folder.config("mypy.ini"), folder.config(".mypy.ini")].join("\n");
  const table = pyproject(folder, "tool.mypy");
  const section = ini.split(/^(?=\[)/m).find((each) => each.startsWith("[mypy]"));
  const options = table ? Object.keys(table) : section?.match(/^\[?\w+/gm);
  if (options) {
    // A path on the command line would override those that the project names.
    const namesPaths = options.some((name) => /^(files|packages|modules)$/.test(name));
    const source = folder.files.some((file) => /^src\/.*\.py$/.test(file)) ? " src" : " .";
    return `${environment.run("mypy")}mypy${namesPaths ? "" : source}`;
  }
  const pyright = folder.find("pyrightconfig.json") ?? pyproject(folder, "tool.pyright");
  return pyright ? `${environment.run("pyright")}pyright` : undefined;
}

function linter(folder: Folder, environment: Environment): string | undefined {
  const own = folder.find("ruff.toml", ".ruff.toml");
  if (!own && !pyproject(folder, "tool.ruff")) return undefined;
  const fixes = own ? folder.toml(own, "fix") : pyproject(folder, "tool.ruff.fix");
  return `${environment.run("ruff")}ruff check${fixes ? " --no-fix" : ""} .`;
}

function bootstrap(folder: Folder, { manager }: Environment): string | undefined {
  if (manager !== "pip") return manager === "uv" ? "uv sync" : "poetry install";
  const lists = ["requirements.txt", "requirements-dev.txt"].filter((file) => folder.find(file));
  if (lists.length > 0) return `python3 -m pip install ${lists.map((file) => `-r ${file}`).join(" ")}`;
  const installable = folder.has("setup.py") || pyproject(folder, "project");
  return installable ? "python3 -m pip install -e ." : undefined;
}

interface TestModule {
  file: string;
  /** It imports pytest, or has tests outside any TestCase, which unittest would silently ignore. */
  needsPytest: boolean;
}

/** The modules that hold at least one test. */
function pythonTests(folder: Folder): TestModule[] {
  return folder.files
    .filter((file) => /(^|\/)(test[^/]*|[^/]*_test)\.py$/.test(file))
    .slice(0, MAX_FILES_READ)
    .flatMap((file) => {
      const text = folder.text(file);
      if (!/^[ \t]*(async )?def test/m.test(text)) return [];
      // Beside a TestCase, a plain class is a mixin.
      const plainClass = /^class Test\w*(\((object)?\))?:/m.test(text) && !text.includes("TestCase");
      const needsPytest = plainClass || /^(import|from) pytest\b|^(async )?def test(?!_suite\b)/m.test(text);
      // pytest would not collect app/testing.py, so a function in it is no test.
      return needsPytest && !/(^|\/)test_[^/]*$|_test\.py$/.test(file) ? [] : { file, needsPytest };
    });
}

/** unittest enters only folders that are packages, so each other folder of tests needs a run of its own. */
function discoveryArguments(folder: Folder, tests: readonly TestModule[]): string[][] {
  const runs = new Map<string, { starts: Set<string>; names: string[] }>();
  for (const { file } of tests) {
    let top = path.posix.dirname(file);
    let start = top;
    while (top !== "." && folder.has(`${top}/__init__.py`)) [start, top] = [top, path.posix.dirname(top)];
    const run = runs.get(top) ?? { starts: new Set(), names: [] };
    runs.set(top, run);
    run.starts.add(start);
    run.names.push(path.posix.basename(file));
  }
  return [...runs].map(([top, { starts, names }]) => {
    const [start = top] = starts.size === 1 ? starts : [];
    return [...(start === "." ? [] : ["-s", start]), ...(start === top ? [] : ["-t", top]), ...pattern(names)];
  });
}

function pattern(names: readonly string[]): string[] {
  if (names.every((name) => name.startsWith("test"))) return [];
  return ["-p", names.every((name) => name.endsWith("_test.py")) ? "*_test.py" : "*test*.py"];
}
