import fs from "node:fs";
import path from "node:path";
import * as z from "zod/mini";
import type { Project } from "../project/project";
import { digest } from "../system/digest";
import { unlessFailure, unlessMissing } from "../system/errors";
import { listFolder } from "../system/files";
import { readJson, writeJson } from "../system/json";
import { type CheckResult, checkResultSchema } from "../tasks/receipt";

const KEPT_MS = 14 * 24 * 60 * 60 * 1000;

/** Whose results they are. */
export interface ResultScope {
  project: Project;
  /** See `Session.resultsSalt`. */
  resultsSalt: string;
}

/** Results, cached by all that they depend on. So nothing runs twice, and a reviewer cannot be asked until it says yes. */
export class KeptResults<T> {
  private readonly folder: string;
  private readonly salt: string;

  constructor(
    { project, resultsSalt }: ResultScope,
    kind: string,
    private readonly schema: z.ZodMiniType<T>,
  ) {
    this.folder = path.join(project.shared, "results", kind);
    this.salt = resultsSalt;
  }

  get(key: unknown): T | undefined {
    // A result that another version of foreman stored in another shape is computed again.
    return unlessFailure(
      () => readJson(this.file(key), z.object({ version: z.literal(1), result: this.schema }))?.result,
    );
  }

  put(key: unknown, result: T): void {
    for (const file of listFolder(this.folder).map((name) => path.join(this.folder, name))) {
      const written = unlessMissing(() => fs.statSync(file).mtimeMs);
      if (written && Date.now() - written > KEPT_MS) fs.rmSync(file, { force: true });
    }
    writeJson(this.file(key), { version: 1, result });
  }

  forget(key: unknown): void {
    fs.rmSync(this.file(key), { force: true });
  }

  private file(key: unknown): string {
    return path.join(this.folder, `${digest([key, this.salt])}.json`);
  }
}

/** The result of a command on the files with this `Change.hash`, if it was green there. */
export function knownGreen(scope: ResultScope, hash: string, command: string): CheckResult | undefined {
  return greens(scope).get([hash, scope.project.prefix, command]);
}

export function keepGreen(scope: ResultScope, hash: string, result: CheckResult): void {
  greens(scope).put([hash, scope.project.prefix, result.command], result);
}

export function forgetGreen(scope: ResultScope, hash: string, command: string): void {
  greens(scope).forget([hash, scope.project.prefix, command]);
}

/** How long a command took when it last ran, on whatever tree. */
export function lastDurationMs(scope: ResultScope, command: string): number {
  return durations(scope).get([scope.project.prefix, command]) ?? 0;
}

export function keepDuration(scope: ResultScope, command: string, durationMs: number): void {
  durations(scope).put([scope.project.prefix, command], durationMs);
}

function greens(scope: ResultScope): KeptResults<CheckResult> {
  return new KeptResults(scope, "checks", checkResultSchema);
}

function durations(scope: ResultScope): KeptResults<number> {
  return new KeptResults(scope, "durations", z.number());
}
