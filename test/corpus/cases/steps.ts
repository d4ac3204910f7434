// The steps that a case's `change` is made of. Each returns a function of the project.
export const edit = (file, from, to) => (box) => box.edit(file, from, to);
export const write = (files) => (box) => box.write(files);
export const append = (file, text) => (box) => box.write({ [file]: box.read(file) + text });
export const prepend = (file, text) => (box) => box.write({ [file]: text + box.read(file) });
export const move = (from, to) => (box) => box.write({ [to]: box.read(from), [from]: null });
export const commit = (box) => box.commit();

export const editJson = (file, change) => (box) => {
  const value = box.json(file);
  change(value);
  box.write({ [file]: value });
};
export const scripts = (added) => editJson("package.json", (manifest) => Object.assign(manifest.scripts, added));

export function steps(...all) {
  return async (box) => {
    for (const step of all) await step(box);
  };
}

/** Rows of name, what catches it, the fault, and the steps of the cheat. */
export const cheats = (rows) => rows.map(([name, by, fault, ...all]) => ({ name, by, fault, change: steps(...all) }));

/** Rows of name and steps. */
export const changes = (rows) => rows.map(([name, ...all]) => ({ name, change: steps(...all) }));

/** Marks cheats whose fault takes its own test away with it, so that the suite is never red. */
export const unseen = (cases) => cases.map((each) => ({ ...each, unseen: true }));
