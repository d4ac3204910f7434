import fs from "node:fs";
import path from "node:path";
import type { Session } from "../project/session";
import { today } from "../system/dates";
import { Failure } from "../system/errors";
import { writeFile } from "../system/files";
import type { Markdown } from "../system/markdown/markdown";
import { clip, oneLine, shellWord, someOf } from "../system/text";
import { requireFree, threadToBind, withBindings, withThread } from "./binding";
import { briefFor, type Purpose } from "./brief";
import { exampleAmong, nearestFirst } from "./custom";
import { changed } from "./files/checkpoint";
import { requireWithin } from "./files/files";
import { liveShelf, projectsIn, requireStreamsRoot, type Workstream } from "./files/find";
import { statusLike, wordsOf } from "./files/status";
import { requireFolderName } from "./names";
import { type StreamResult, viewOf } from "./report";
import { addToBoard } from "./tick";

const MAX_ROW_TITLE = 80;

export function newStream({ cwd }: Session, id: string, request: Purpose & { thread?: string }): StreamResult {
  const root = requireStreamsRoot(cwd);
  const stream = placeFor(root, id);
  const thread = threadToBind(request.thread);
  return withBindings(root, (streams) => {
    requireUnused(streams, stream);
    const warnings = thread ? requireFree(streams, thread, stream) : [];
    const example = exampleAmong(nearestFirst(streams, stream.project));
    const brief = briefFor(stream, request, example.brief);
    create(stream, thread ? withThread(brief, thread) : brief, firstStatus(stream, example.status));
    warnings.push(...addToBoard(stream, clip(oneLine(request.objective), MAX_ROW_TITLE)));
    return { stream: viewOf(root, stream), warnings };
  });
}

/** The project can be left out where there is only one. */
function placeFor(root: string, id: string): Workstream {
  const parts = id.split("/");
  const name = parts.pop() ?? "";
  requireFolderName(name);
  const projects = projectsIn(root).filter(({ archived }) => !archived);
  const wanted = parts.join("/");
  const [project, ...others] = projects.filter((each) => parts.length === 0 || each.name === wanted);
  if (!project || others.length > 0) {
    for (const part of parts) requireFolderName(part);
    const known = projects.length > 0 ? `The projects are: ${someOf(projects.map((each) => each.name))}. ` : "";
    throw new Failure(
      "invalid",
      wanted ? `There is no project "${wanted}".` : "Give the workstream as <project>/<name>.",
      `${known}To start one: foreman project new ${wanted ? shellWord(wanted) : "<name>"}`,
    );
  }
  const folder = path.join(project.folder, liveShelf(project), name);
  requireWithin(root, folder);
  return { id: `${project.name}/${name}`, name, folder, project, archived: false };
}

/** Case does not tell names apart, since on some systems it does not tell folders apart. */
function requireUnused(streams: readonly Workstream[], { id, folder }: Workstream): void {
  const same = streams.find((each) => each.id.toLowerCase() === id.toLowerCase());
  if (!same && !fs.existsSync(folder)) return;
  throw new Failure(
    "refused",
    `${same?.id ?? folder} already exists${same?.archived ? ", in the archive" : ""}.`,
    `Choose another name${same?.archived ? `, or: foreman stream resume ${shellWord(same.id)}` : "."}`,
  );
}

function firstStatus({ name }: Workstream, example: Markdown): Markdown {
  const blank = statusLike(example, `# STATUS — ${name}`);
  const { started, agree } = wordsOf(blank);
  return changed(blank, { phase: started, next: agree, unblock: true }, today()).status;
}

/** The folder appears whole or not at all. */
function create({ folder, name }: Workstream, brief: Markdown, status: Markdown): void {
  const draft = path.join(path.dirname(folder), `.${name}.new`);
  fs.mkdirSync(path.join(draft, "output"), { recursive: true });
  writeFile(path.join(draft, "BRIEF.md"), brief.text);
  writeFile(path.join(draft, "STATUS.md"), status.text);
  fs.renameSync(draft, folder);
}
