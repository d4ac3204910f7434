import fs from "node:fs";
import { listOf, TestProject } from "./project";

export const LIST = "ai/feature_list.json";
export const LOG = "ai/progress.log";
export const CONFIG = "ai/foreman.json";

/** A committed repository that holds only a list: all that the verbs outside the gate need. */
export function backlog(features) {
  const box = new TestProject().write({ [LIST]: listOf(features) });
  box.git("init", "-q");
  box.commit();
  return box;
}

/** The bytes of every file under ai/. */
export function stateOf(box) {
  const names = box.at("ai").names();
  const files = names.filter((name) => fs.statSync(box.path(`ai/${name}`)).isFile());
  return Object.fromEntries(files.map((name) => [name, fs.readFileSync(box.path(`ai/${name}`), "latin1")]));
}
