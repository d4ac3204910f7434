import path from "node:path";
import { Markdown } from "../../system/markdown/markdown";
import { isChecklist } from "../../tasks/formats/tick/checklist";
import { tickFormat } from "../../tasks/formats/tick/editor";
import type { SourceFormat } from "./formats";

/** A tick.md whose tasks have headings. One that is a checklist is read as a plan, so that its boxes get ticked. */
export const tickBoard: SourceFormat = {
  places: [],
  recognises: ({ isFolder, name, text }) =>
    !isFolder &&
    path.posix.basename(name).toLowerCase() === "tick.md" &&
    !isChecklist(new Markdown(text())) &&
    tickFormat.parse(text(), name).features.length > 0,
  read: ({ name, text }) => ({
    items: tickFormat
      .parse(text(), name)
      .features.map(({ id, description, acceptance, status, dependsOn, priority, notes }) => ({
        id,
        description,
        label: description,
        summary: description,
        acceptance,
        status,
        dependsOn,
        priority,
        notes: notes ? [notes] : [],
        mapped: [],
        fields: {},
      })),
  }),
};
