import { pathFrom } from "../../system/paths";
import { shellWord } from "../../system/text";
import type { Ecosystem } from "./ecosystem";
import { type Folder, THIRD_PARTY } from "./folder";

const GRADLE_FILES = ["build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"];

export const maven: Ecosystem = {
  manifests: ["pom.xml"],
  tools: /\bmvnw?\b/i,
  coversPackages: () => true,
  isStray,
  detect(folder) {
    if (!folder.find("pom.xml")) return undefined;
    const mvn = `${wrapper(folder, "mvnw") ?? "mvn"} -B`;
    return {
      language: language(folder),
      testFramework: "surefire",
      packageManager: "maven",
      checks: { build: `${mvn} -DskipTests package`, test: `${mvn} test` },
    };
  },
};

export const gradle: Ecosystem = {
  manifests: GRADLE_FILES,
  tools: /\bgradlew?\b/i,
  coversPackages: () => true,
  isStray,
  detect(folder) {
    if (!folder.find(...GRADLE_FILES)) return undefined;
    const program = wrapper(folder, "gradlew") ?? "gradle";
    return {
      language: language(folder),
      testFramework: "gradle",
      packageManager: "gradle",
      // Gradle skips tests that it thinks are up to date, which leaves no fresh report to count.
      checks: { build: `${program} assemble`, test: `${program} cleanTest test` },
    };
  },
};

/** A build with no source, or the untested Android part of an app that is written in another language. */
function isStray({ name, allFiles }: Folder): boolean {
  const sources = allFiles.filter((file) => /\.(java|kt|groovy|scala)$/.test(file) && !THIRD_PARTY.test(file));
  if (sources.some((file) => /(^|\/)\w*[tT]ests?\//.test(file))) return false;
  return sources.length === 0 || /(^|\/)(android|support)(\/|$)/.test(name);
}

function wrapper(folder: Folder, name: string): string | undefined {
  const home = folder.upwards().find((above) => above.find(name));
  if (!home) return undefined;
  const file = shellWord(`${pathFrom(folder.path, home.path) || "."}/${name}`);
  // A wrapper committed from Windows has lost its executable bit.
  return home.isExecutable(name) ? file : `sh ${file}`;
}

function language(folder: Folder): string {
  return folder.files.some((file) => file.endsWith(".kt")) ? "kotlin" : "java";
}
