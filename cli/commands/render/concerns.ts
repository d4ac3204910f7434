import { brief, shellWord, slug } from "../../system/text";
import type { Review } from "../../tasks/receipt";
import { type Lines, section } from "./style";

export interface Concern {
  text: string;
  /** Makes a feature of it. */
  command: string;
}

/** The reviewers' concerns about a feature, or about a board's task, whose id starts with its project. */
export function concernsOf(id: string, reviews: readonly Review[], project?: string): Concern[] {
  return [...new Set(reviews.flatMap(({ concerns }) => concerns))].map((text, at) => {
    const name = `${slug(id.replace(/.*\//, "").slice(0, 45))}-concern-${at + 1}`;
    const words = [name, brief(`Look into a concern about ${id}`), "--accept", `This is no longer true: ${text}`];
    if (project) words.push("--project", project);
    return { text, command: `foreman add ${words.map(shellWord).join(" ")}` };
  });
}

export function concernLines(concerns: readonly Concern[]): Lines {
  const lines = concerns.flatMap(({ text, command }) => [`- ${text}`, `  To work on it: ${command}`]);
  return section("Concerns, which refuse nothing", lines, lines.length);
}
