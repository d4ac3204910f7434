import fs from "node:fs";
import path from "node:path";
import { unlessMissing } from "../../system/errors";
import { writeFile } from "../../system/files";
import { withLock } from "../../system/lock";
import { type MailPlace, TRAYS } from "./notice";
import { robotFolder } from "./robots";

/**
 * Writes a new file into one of a robot's folders. Its name is one that none of the trays holds, so that a plain `mv`
 * later overwrites nothing.
 */
export function deliver(root: string, robot: string, tray: string, stem: string, text: string): void {
  const home = robotFolder(root, robot);
  withNamesLock(root, robot, () => {
    const name = freeName(
      TRAYS.map((each) => path.join(home, each)),
      stem,
    );
    // Until it is whole it stays out of the trays, which others watch.
    const draft = path.join(home, ".draft.md");
    writeFile(draft, text);
    fs.mkdirSync(path.join(home, tray), { recursive: true });
    fs.renameSync(draft, path.join(home, tray, name));
  });
}

/** Renames a notice or an event into a folder, overwriting nothing. `undefined` where someone else moved it first. */
export function moveMail(root: string, mail: MailPlace, folder: string): string | undefined {
  fs.mkdirSync(folder, { recursive: true });
  return withNamesLock(root, mail.robot, () => {
    const target = path.join(folder, freeName([folder], path.basename(mail.path, ".md")));
    return unlessMissing(() => {
      fs.renameSync(path.join(root, mail.path), target);
      return target;
    });
  });
}

export function moveToTray(root: string, mail: MailPlace, tray: string): string | undefined {
  return moveMail(root, mail, path.join(robotFolder(root, mail.robot), tray));
}

function withNamesLock<T>(root: string, robot: string, step: () => T): T {
  return withLock(path.join(robotFolder(root, robot), ".names.lock"), step);
}

function freeName(folders: readonly string[], stem: string): string {
  for (let copy = 1; ; copy++) {
    const name = copy === 1 ? `${stem}.md` : `${stem}.${copy}.md`;
    if (folders.every((folder) => !fs.lstatSync(path.join(folder, name), { throwIfNoEntry: false }))) return name;
  }
}
