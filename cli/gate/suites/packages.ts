import path from "node:path";
import { parse } from "jsonc-parser";
import picomatch from "picomatch";
import { parseYaml } from "../../system/yaml";
import { type Read, type Step, scriptsIn, stepsOf } from "../guard/commands/steps";

/** A step, and the package whose script it comes from. */
export type PackageStep = Step & { home?: string };

/** Commands that run a script in the packages of a workspace. */
const IN_WORKSPACE =
  /^npm (.* )?(-ws?|--ws|--workspaces?)([ =]|$)|^pnpm (.* )?(-r|--recursive|-F|--filter)([ =]|$)|^yarn workspaces? |^bun (.* )?(--filter|--workspaces)\b|^(turbo|lerna) /;
/** The value is the name or the folder of the packages to run. */
const SELECTOR = /(?:^yarn workspace| -[wF]| --(?:workspace|filter|scope))[ =](\S+)/g;
const IN_FOLDER = /^(?:npm (?:.* )?--prefix|pnpm (?:-C|--dir)|(?:yarn|bun) --cwd)[ =](\S+)/;
/** With these, a task of turbo starts other tasks that may run tests. */
const MORE_TASKS = /"\/\/#|"(dependsOn|with)"\s*:\s*\[(?!(\s*"\^?(build|lint|typecheck|transit|topo)",?)*\s*\])/;

/** A command's steps, where one such as `pnpm -r test` is replaced by the steps of the scripts that it starts. */
export function stepsInPackages(command: string, files: readonly string[], read: Read): PackageStep[] {
  const packages = files.filter((file) => /(^|\/)package\.json$/.test(file)).map((file) => path.posix.dirname(file));
  const started = new Set<string>();
  const expand = (step: PackageStep): PackageStep[] => {
    const scripts = scriptsStartedBy(step, packages, read);
    if (!scripts) return [step];
    return scripts.flatMap(({ home, name }) => {
      if (started.has(`${home} ${name}`)) return [];
      started.add(`${home} ${name}`);
      const inner = stepsOf(`npm run ${name}`, home, read);
      // A script that names a folder above its own may run the tests of any package.
      const reachesOut = inner.some(({ words }) => words.some((word) => /(^|[=/])\.\.(\/|$)/.test(word)));
      const steps = inner.flatMap((each) => expand({ ...each, home, callers: [...step.callers, ...each.callers] }));
      return reachesOut ? [step, ...steps] : steps;
    });
  };
  return stepsOf(command, ".", read).flatMap(expand);
}

/** `undefined` for any other command, and where it cannot be told. */
function scriptsStartedBy(
  { words: [program = "", ...args], folder }: Step,
  packages: readonly string[],
  read: Read,
): { home: string; name: string }[] | undefined {
  const own = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  const line = [path.posix.basename(program), ...own].join(" ");
  const named = IN_FOLDER.exec(line)?.[1];
  const top = path.posix.join(folder, named ?? "", ".").replace(/\/$/, "");
  const homes = IN_WORKSPACE.test(line)
    ? selected(line, top, membersOf(line, top, packages, read), read)
    : packages.filter((home) => named && home === top);
  if (homes.length === 0 || / (exec|dlx) /.test(line)) return undefined;
  const hasMoreTasks = (home: string): boolean =>
    ["turbo.json", "turbo.jsonc"].some((file) => MORE_TASKS.test(read(path.posix.join(home, file)) ?? ""));
  if (line.startsWith("turbo ") && [top, ...homes].some(hasMoreTasks)) return undefined;

  const names = own.map((word) => word.replace(/^t$/, "test"));
  const scripts = homes.flatMap((home) => {
    const present = scriptsIn(read(path.posix.join(home, "package.json")));
    return names.filter((name) => present.has(name)).map((name) => ({ home, name }));
  });
  return scripts.length > 0 || names.includes("test") ? scripts : undefined;
}

/** The folders of the workspace at `top`. That folder is one of them only where the command runs its script too. */
function membersOf(line: string, top: string, packages: readonly string[], read: Read): string[] {
  const at = (file: string): string => read(path.posix.join(top, file)) ?? "";
  const { workspaces } = parse(at("package.json")) ?? {};
  const pnpm = at("pnpm-workspace.yaml");
  const yaml = pnpm ? parseYaml(pnpm) : undefined;
  const listed: unknown[] = [
    workspaces?.packages ?? workspaces,
    parse(at("lerna.json"))?.packages,
    yaml && !yaml.fault && JSON.parse(JSON.stringify(yaml.document.get("packages") ?? [])),
  ];
  const globs = listed.flat().filter((glob) => typeof glob === "string");
  const isMember = (home: string): boolean => {
    const matching = globs.filter((glob) => matches(glob.replace(/^!/, ""), path.posix.relative(top, home) || "."));
    return matching.some((glob) => !glob.startsWith("!")) && !matching.at(-1)?.startsWith("!");
  };
  const members = packages.filter(isMember);
  // pnpm may hand an option after the script's name to the script at the top.
  const withTop =
    /^yarn workspaces foreach|^(pnpm|bun) (run )?(?!run )[^-]|^pnpm .*(-F|--filter)\b/.test(line) ||
    /include-?workspace-?root/i.test(line + at(".npmrc") + pnpm);
  return members.length > 0 && withTop ? [...members, top] : members;
}

/** A selector that is no name and no folder, such as `...[main]`, may select any package. */
function selected(line: string, top: string, members: readonly string[], read: Read): string[] {
  const groups = [...line.matchAll(SELECTOR)].map(([, selector = ""]) =>
    members.filter((home) => {
      const name = String(parse(read(path.posix.join(home, "package.json")) ?? "")?.name ?? "");
      return [name, name.replace(/^@.*\//, ""), path.posix.relative(top, home)].some((each) => matches(selector, each));
    }),
  );
  return groups.length > 0 && groups.every((group) => group.length > 0) ? groups.flat() : [...members];
}

function matches(glob: string, name: string): boolean {
  const plain = path.posix.normalize(glob).replace(/(?<=.)\/$/, "");
  // A glob of many stars can take exponential time.
  if (plain.length > 500 || (plain.match(/[*+]+/g)?.length ?? 0) > 4) return true;
  return plain === name || picomatch.isMatch(name, plain, { nonegate: true });
}
