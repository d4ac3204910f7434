import type { Project } from "../project/project";
import type { TextFile } from "../system/files";
import type { Feature } from "./feature";
import { jsonFormat } from "./formats/feature-list/editor";
import type { FeatureList, StoredFeature } from "./formats/feature-list/schema";
import { tickFormat } from "./formats/tick/editor";

export interface ListFile extends FeatureList {
  source: TextFile;
}

export interface NewFeature extends Feature {
  origin?: "init-auto" | "init-from-routes" | "init-from-tests" | "manual" | "replan";
  supersedes?: string[];
}

/** Edits a backlog's text in place. It throws a `Failure` for a value that the format cannot store. */
export interface Editor {
  readonly text: string;
  readonly features: StoredFeature[];
  readonly metadata: FeatureList["metadata"];
  get(id: string): StoredFeature;
  set(id: string, fields: Partial<Omit<StoredFeature, "id">>): StoredFeature;
  note(id: string, text: string): void;
  addAll(added: readonly NewFeature[], options?: { grouped?: boolean }): void;
  setMetadata(fields: Partial<FeatureList["metadata"]>): void;
  /** Parses the edited text again, and throws if the result is not what the edits intended. */
  confirm(name: string): void;
  /** Only in a format that chooses its own ids: the id that a new feature will get. */
  idFor?(wanted: Pick<Feature, "id" | "description">): string;
  /** Only in a format that stores claims. */
  claim?(id: string): void;
  release?(id: string): void;
}

/** A way of storing a backlog in one file. */
export interface Format {
  parse(text: string, name: string): FeatureList;
  /** `agent` is who makes the edits. */
  editor(list: ListFile, name: string, agent: string | undefined, zone?: string): Editor;
  /** Whether claims are written in the file too, for other tools and people to see. */
  showsClaims: boolean;
  /** Tells a user how to give a feature a `run:` criterion. */
  howToAddCommand(id: string, name: string): string;
}

const FORMATS: Record<Project["format"], Format> = { json: jsonFormat, tick: tickFormat };

export function formatOf({ format }: Pick<Project, "format">): Format {
  return FORMATS[format];
}

/** Parses any version of a project's backlog, such as the one in a commit. */
export function parseBacklog(project: Project, text: string, name = project.list.name): FeatureList {
  return formatOf(project).parse(text.replace(/^\ufeff/, ""), name);
}
