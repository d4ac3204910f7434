import { shellWord } from "../../../system/text";
import type { Format } from "../../format";
import { ListEditor } from "./editor";
import { parseList } from "./parse";

export const jsonFormat: Format = {
  parse: parseList,
  editor: (list) => new ListEditor(list),
  showsClaims: false,
  howToAddCommand: (id) => `\`foreman edit ${shellWord(id)} --run <command>\``,
};
