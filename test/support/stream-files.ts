import fs from "node:fs";

/** A workstream of the project `shop`, in which every file says whose it is. */
export function streamFiles(name, thread, files = {}) {
  const all = {
    "BRIEF.md": `thread_id: ${thread}\n\n## Objective\nThe aim of ${name}\n`,
    "STATUS.md": `Phase: The phase of ${name}\n`,
    ...files,
  };
  return Object.fromEntries(Object.entries(all).map(([file, text]) => [inStream(name, file), text]));
}

export function inStream(name, file = "") {
  return `projects/shop/workstreams/${name}/${file}`;
}

export function age(box, file, days) {
  const then = new Date(Date.now() - days * 86_400_000);
  fs.utimesSync(box.path(file), then, then);
}

/** Every file and folder with its time, to show that nothing was written. */
export function footprint(box) {
  const names = [".", ...box.names()];
  return names.map((name) => [name, fs.lstatSync(box.path(name)).mtimeMs]);
}
