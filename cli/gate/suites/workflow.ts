import path from "node:path";
import { splitCommands } from "../../system/shell";
import { loadYaml, parseYaml } from "../../system/yaml";

const OF_ANOTHER_REPOSITORY = /^[\w.-]+\/[\w.-]+\/\.github\/workflows\/\S+$/;
const TOP = /^(\$\{\{ *github\.workspace *\}\}|\$\{?GITHUB_WORKSPACE\}?)/;

/** What a GitHub workflow does. Folders are from the repository's top. */
export interface Workflow {
  /** Each line of its `run:` scripts, with the folder in which the line starts. */
  run: { command: string; folder: string }[];
  /** The workflows of other repositories that it calls, with the values that it gives them, read as paths. */
  uses: { workflow: string; inputs: string[] }[];
}

export function readWorkflow(text: string): Workflow {
  const found: Workflow = { run: [], uses: [] };
  const { document, fault } = parseYaml(text);
  if (fault) return found;
  const { isMap, isScalar, visit } = loadYaml();
  visit(document, {
    Pair(_, { key, value }, ancestors) {
      if (!isScalar(key) || !isScalar(value)) return;
      const written = String(value.value);
      const around = ancestors.filter((node) => isMap(node));
      if (key.value === "run") {
        // The step's folder, or else the job's, or else the workflow's.
        const folder = around
          .map((map) => map.get("working-directory") ?? map.getIn(["defaults", "run", "working-directory"]))
          .findLast((each) => typeof each === "string");
        found.run.push(...linesOf(written, enter(".", folder ?? ".")));
      }
      if (key.value === "uses" && OF_ANOTHER_REPOSITORY.test(written)) {
        const given = around.at(-1)?.get("with");
        const inputs = isMap(given) ? given.items.map((item) => enter(".", String(item.value))) : [];
        found.uses.push({ workflow: written, inputs });
      }
    },
  });
  return found;
}

/** A `cd` holds for the lines after it, unless it is in a subshell. */
function linesOf(script: string, start: string): Workflow["run"] {
  let [folder, previous] = [start, start];
  const lines = script.replace(/\\\n\s*/g, "").split("\n");
  return lines.map((line) => {
    const entry = { command: line.trim(), folder };
    for (const { words } of splitCommands(line.replace(/\(cd [^)]*\)/g, ":"))) {
      const [program = "", to = "-"] = words;
      if (/^(cd|pushd|popd)$/.test(program)) [folder, previous] = [to === "-" ? previous : enter(folder, to), folder];
    }
    return entry;
  });
}

function enter(folder: string, to: string): string {
  return path.posix.join(TOP.test(to) ? "." : folder, to.replace(TOP, "."));
}
