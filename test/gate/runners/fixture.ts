import fs from "node:fs";
import path from "node:path";

/** An excerpt of what the real tool printed, with paths replaced. */
export const fixture = (name) => fs.readFileSync(path.join(__dirname, "fixtures", `${name}.txt`), "utf8");
