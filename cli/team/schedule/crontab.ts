import path from "node:path";
import { findProgram } from "../../system/environment";
import { Failure } from "../../system/errors";
import { shellWord } from "../../system/text";

const SYSTEM_FOLDERS = ["/usr/bin", "/bin"];
const PLAIN_FIELD = /^(?:[\d*,/-]|[a-z]{3})+$/i;

/** `needs` names the programs that the command starts, as cron's own PATH holds next to nothing. */
export function crontabLine(expression: string, folder: string, needs: string[], command: string[]): string {
  if (!expression.split(" ").every((field) => PLAIN_FIELD.test(field)))
    throw new Failure("invalid", `crontab cannot read "${expression}".`, "Give a schedule without L, W, #, + or ?.");
  const words = command.map(crontabWord).join(" ");
  return `${expression} cd ${crontabWord(folder)} && PATH=${crontabWord(searchPath(needs, folder))} ${words}`;
}

/** Cron ends the command at a bare %, even in quotes, and takes a backslash before % or another as an escape. */
function crontabWord(text: string): string {
  if (/[\r\n]/.test(text))
    throw new Failure("invalid", `A crontab line cannot hold ${JSON.stringify(text)}.`, "Take out the line break.");
  return shellWord(text)
    .replace(/\\(?=[\\%])/g, "\\''")
    .replaceAll("%", "\\%");
}

function searchPath(programs: string[], cwd: string): string {
  const needed = ["node", ...programs].map((name) => path.dirname(findProgram(name, cwd) ?? ""));
  const folders = (process.env.PATH ?? "").split(path.delimiter).map((folder) => path.resolve(cwd, folder));
  return [...new Set([...folders.filter((folder) => needed.includes(folder)), ...SYSTEM_FOLDERS])].join(":");
}
