import type { CheckCommands } from "../capabilities";
import type { Folder } from "./folder";

/** What one ecosystem detects in one folder. Commands run in that folder. */
export interface PackageDetection {
  language: string;
  checks: CheckCommands;
  testFramework?: string;
  packageManager?: string;
  bootstrap?: string;
  dev?: string;
}

export interface DetectedPackage extends PackageDetection, Pick<Ecosystem, "tools"> {
  folder: Folder;
}

export interface Ecosystem {
  /** Files that make a folder a package of its own. */
  manifests: readonly string[];
  /** Its programs, as a Makefile's recipe would name them. */
  tools: RegExp;
  /** Whether the commands found here already reach the packages of this ecosystem further down. */
  coversPackages(folder: Folder): boolean;
  /** Whether a package below another one only serves it, and has no checks of its own. */
  isStray?(folder: Folder): boolean;
  detect(folder: Folder): PackageDetection | undefined;
}
