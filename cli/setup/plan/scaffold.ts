import type { Proposed } from "./proposal";

const PAPERWORK = /(^|\/)\.|^ai\/|^(licen[cs]e|copying|readme)[^/]*$|\.(md|markdown|txt|rst|pdf)$/i;
const HOW = "generate it in a temporary folder and copy it in, since scaffolders empty their target";

const SCAFFOLD: Proposed = {
  id: "project.scaffold",
  description: "Scaffold the project",
  acceptance: [
    "An ignore file covers installed packages, build output and local secrets",
    "The project's test command runs one real test, which calls the project's own code",
  ],
  dependsOn: [],
};

export function holdsNoCode(files: readonly string[]): boolean {
  return files.every((file) => PAPERWORK.test(file));
}

/** Puts the planner's scaffold first, or ours if it planned none, and has every other feature wait for it. */
export function withScaffold(proposed: readonly Proposed[]): Proposed[] {
  const own = proposed.find(({ id, description }, at) => /scaffold/i.test(at === 0 ? `${id} ${description}` : id));
  const first = own ?? SCAFFOLD;
  const description = /\btemp(orary)?\b/i.test(first.description) ? first.description : `${first.description} (${HOW})`;
  const rest = proposed.filter((each) => each !== own);
  return [
    { ...first, description },
    ...rest.map((each) => (each.dependsOn.length > 0 ? each : { ...each, dependsOn: [first.id] })),
  ];
}
