import { type ScanResult, scan as scanProject } from "../project/scan/scan";
import { type Caller, openProject } from "./workspace";

export async function scan(caller: Caller, options: { force?: boolean }): Promise<ScanResult> {
  return scanProject(await openProject(caller), options);
}
