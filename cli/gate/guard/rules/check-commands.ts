import path from "node:path";
import { type CheckCommands, parseChecks } from "../../../project/capabilities";
import { unlessFailure } from "../../../system/errors";
import type { Finding } from "../../../tasks/receipt";
import type { Change } from "../../change/change";
import { readBlobs } from "../../change/trees";
import { narrowing } from "../commands/narrowing";
import { type Read, scriptsIn, stepsOf } from "../commands/steps";
import { about } from "./rule";

const CAPABILITIES = "ai/capabilities.json";
const MANIFEST = /(^|\/)(package\.json|[Mm]akefile|GNUmakefile|ai\/capabilities\.json)$/;
const NOT_A_PROJECT = /(^|\/)(node_modules|fixtures?|__fixtures__|testdata|examples?|templates?|docs?)\//;
const CHECKS = ["test", "lint", "typecheck", "type-check", "check", "build", "e2e", "test:e2e"];

/** Follows each check's command through scripts and make targets, before and after, and compares what it runs. */
export function checkCommands(change: Change, prefix: string): Finding[] {
  const folders = new Set<string>();
  for (const { before } of change.files) {
    if (before?.path.endsWith(".sh")) folders.add(path.posix.join(".", prefix, "."));
    if (before && MANIFEST.test(before.path) && !NOT_A_PROJECT.test(before.path.slice(prefix.length))) {
      folders.add(before.path.replace(MANIFEST, "") || ".");
    }
  }
  if (folders.size === 0) return [];
  const [base, tree] = [reader(change, "base"), reader(change, "tree")];
  const changed = new Set(change.files.flatMap(({ path, before }) => [path, before?.path ?? path]));
  return [...folders].flatMap((given) => {
    const folder = given.replace(/\/$/, "");
    return commandsIn(folder, base, tree).flatMap(({ name, was, now, file }): Finding[] => {
      const consulted = was === now ? [] : [file];
      const recording =
        (read: Read): Read =>
        (each) => {
          if (changed.has(each)) consulted.unshift(each);
          return read(each);
        };
      const [before, after] = [stepsOf(was, folder, recording(base)), stepsOf(now, folder, recording(tree))];
      const at = was === now ? consulted[0] : file;
      const found = at ? narrowing(change, before, after) : undefined;
      if (!at || !found) return [];
      const kind = found.isCertain
        ? ({ kind: "check-weakened", severity: "block" } as const)
        : ({ kind: "check-changed", severity: "notice" } as const);
      return [{ ...kind, path: at, ...about(name, found) }];
    });
  });
}

function commandsIn(
  folder: string,
  base: Read,
  tree: Read,
): { name: string; was: string; now: string; file: string }[] {
  const at = (name: string): string => path.posix.join(folder, name);
  const isGone = (name: string): boolean => folder !== "." && tree(at(name)) === undefined;
  const [had, has] = [checksIn(base(at(CAPABILITIES))), checksIn(tree(at(CAPABILITIES)))];
  const scripts = scriptsIn(isGone("package.json") ? undefined : base(at("package.json")));
  const hasMakefile = !isGone("Makefile") && ["Makefile", "makefile", "GNUmakefile"].some((name) => base(at(name)));
  const commands = CHECKS.flatMap((name) =>
    [scripts.has(name) ? `npm run ${name}` : [], hasMakefile ? `make ${name}` : []].flat(),
  );
  return [
    ...commands.map((command) => ({ name: `\`${command}\``, was: command, now: command, file: "" })),
    ...Object.entries(had).map(([name, was]) => ({
      name: `the ${name} check`,
      was,
      now: has[name as keyof CheckCommands] ?? "",
      file: at(CAPABILITIES),
    })),
  ];
}

/** A file that cannot be read gives no checks, which after the change is itself a finding. */
function checksIn(text: string | undefined): CheckCommands {
  return unlessFailure(() => (text ? parseChecks(text, CAPABILITIES) : {})) ?? {};
}

function reader(change: Change, side: "base" | "tree"): Read {
  const texts = new Map<string, string | undefined>();
  for (const { before, after } of change.files) {
    const version = side === "base" ? before : after;
    if (version && MANIFEST.test(version.path)) texts.set(version.path, change.text(version));
  }
  const ids = new Map(change.entries(side).map(({ path, id }) => [path, id]));
  return (file) => {
    const id = ids.get(file);
    if (id && !texts.has(file)) texts.set(file, readBlobs(change.repository, [id]).get(id)?.toString());
    return texts.get(file);
  };
}
