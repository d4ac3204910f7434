import path from "node:path";
import { shellWord } from "../../system/text";
import type { Ecosystem } from "./ecosystem";
import type { Folder } from "./folder";
import { discoveryArguments, pythonTests, type TestModule } from "./python-tests";

const MANIFESTS = ["pyproject.toml", "setup.py", "setup.cfg", "requirements.txt", "Pipfile", "manage.py"];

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
    return tests.length > 0 && usesPytest(folder, tests) && !/^testpaths\b/m.test(settings(folder));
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

function environmentOf(folder: Folder): Environment {
  const pyproject = folder.config("pyproject.toml");
  const locked = (file: string): boolean => pyproject !== "" && folder.upwards().some((above) => above.find(file));
  if (locked("uv.lock") || /^\[tool\.uv[\].]/m.test(pyproject)) {
    return { manager: "uv", run: (tool) => `uv run ${extraFor(tool, pyproject)}` };
  }
  if (locked("poetry.lock") || /^\[tool\.poetry[\].]/m.test(pyproject)) {
    return { manager: "poetry", run: () => "poetry run " };
  }
  return { manager: "pip", run: () => "" };
}

/** uv installs an extra only when asked. */
function extraFor(tool: string, pyproject: string): string {
  const section = pyproject.split(/^(?=\[)/m).find((part) => part.startsWith("[project.optional-dependencies]"));
  const entry = section?.split(/^(?=[\w-]+ *=)/m).find((part) => new RegExp(`["']${tool}\\b`).test(part));
  const extra = entry && /^[\w-]+/.exec(entry)?.[0];
  return extra ? `--extra ${extra} ` : "";
}

/** `-m` puts the project's root on the import path, which a tool's own script does not. */
function interpreter({ manager, run }: Environment, tool: string): string {
  return manager === "pip" ? "python3" : `${run(tool)}python`;
}

function settings(folder: Folder): string {
  return ["pyproject.toml", "pytest.ini", "setup.cfg", "tox.ini"].map((file) => folder.config(file)).join("\n");
}

function usesPytest(folder: Folder, tests: readonly TestModule[]): boolean {
  const lists = folder.files.filter((file) => /(^|\/)[^/]*requirements[^/]*(\/[^/]+)?\.(txt|in)$/.test(file));
  const declared = [settings(folder), ...["setup.py", "Pipfile", ...lists].map((file) => folder.config(file))];
  return (
    folder.has("pytest.ini") ||
    declared.some((text) => /^[^#\n]*\bpytest\b/m.test(text)) ||
    folder.files.some((file) => path.posix.basename(file) === "conftest.py") ||
    tests.some((test) => test.needsPytest)
  );
}

function pytestCommand(folder: Folder, environment: Environment): string {
  const importPath = hidesSource(folder, environment) && !/^pythonpath\b/m.test(settings(folder));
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
  const installed = manager !== "pip" && /^\[build-system\]/m.test(folder.config("pyproject.toml"));
  return !installed && folder.files.some((file) => file.startsWith("src/") && file.endsWith(".py"));
}

function typeChecker(folder: Folder, environment: Environment): string | undefined {
  const text = [settings(folder), folder.config("mypy.ini"), folder.config(".mypy.ini")].join("\n");
  const mypy = text.split(/^(?=\[)/m).find((section) => /^\[(tool\.)?mypy\]/.test(section));
  if (mypy) {
    // A path on the command line would override those that the project names.
    const source = folder.files.some((file) => /^src\/.*\.py$/.test(file)) ? " src" : " .";
    return `${environment.run("mypy")}mypy${/^(files|packages|modules)\b/m.test(mypy) ? "" : source}`;
  }
  const pyright = folder.find("pyrightconfig.json") ?? /^\[tool\.pyright\]/m.test(text);
  return pyright ? `${environment.run("pyright")}pyright` : undefined;
}

function linter(folder: Folder, environment: Environment): string | undefined {
  const own = folder.find("ruff.toml", ".ruff.toml");
  const text = folder.config(own ?? "pyproject.toml");
  if (!own && !/^\[tool\.ruff[\].]/m.test(text)) return undefined;
  return `${environment.run("ruff")}ruff check${/^fix *= *true/m.test(text) ? " --no-fix" : ""} .`;
}

function bootstrap(folder: Folder, { manager }: Environment): string | undefined {
  if (manager !== "pip") return manager === "uv" ? "uv sync" : "poetry install";
  const lists = ["requirements.txt", "requirements-dev.txt"].filter((file) => folder.find(file));
  if (lists.length > 0) return `python3 -m pip install ${lists.map((file) => `-r ${file}`).join(" ")}`;
  const installable = folder.has("setup.py") || /^\[project\]/m.test(folder.config("pyproject.toml"));
  return installable ? "python3 -m pip install -e ." : undefined;
}
