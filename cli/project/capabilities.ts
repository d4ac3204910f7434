import * as z from "zod/mini";
import { Failure } from "../system/errors";
import { readText } from "../system/files";
import { parseJson, validate } from "../system/json";
import type { Project } from "./project";

export const CHECK_NAMES = ["typecheck", "lint", "build", "test", "e2e"] as const;
export type CheckName = (typeof CHECK_NAMES)[number];
export type CheckCommands = Partial<Record<CheckName, string>>;

/** agent-foreman's format stores most commands twice, each copy with its own on/off flag. */
export const KEYS = {
  typecheck: { flag: "hasTypeCheck", command: "typeCheckCommand", info: "typeCheckInfo" },
  lint: { flag: "hasLint", command: "lintCommand", info: "lintInfo" },
  build: { flag: "hasBuild", command: "buildCommand", info: "buildInfo" },
  test: { flag: "hasTests", command: "testCommand", info: "testInfo" },
  e2e: { flag: undefined, command: undefined, info: "e2eInfo" },
} as const;

export const RECORD_VERSION = 1;

/** What the file says about one check. */
interface Slot {
  /** Empty if the check does not run. */
  command: string;
  /** Set, changed or switched off by someone other than `scan`. */
  edited: boolean;
}
export type Slots = Record<CheckName, Slot>;

const flag = z.nullish(z.boolean());
const command = z.nullish(z.string().check(z.trim()));
const info = z.nullish(z.object({ available: flag, command }));

const fileSchema = z.object({
  capabilities: z.object({
    hasTypeCheck: flag,
    typeCheckCommand: command,
    typeCheckInfo: info,
    hasLint: flag,
    lintCommand: command,
    lintInfo: info,
    hasBuild: flag,
    buildCommand: command,
    buildInfo: info,
    hasTests: flag,
    testCommand: command,
    testInfo: info,
    e2eInfo: info,
  }),
  /** What `scan` last wrote for each check. It has never written a check that is absent here. */
  foreman: z.optional(z.object({ version: z.number(), detected: z.optional(z.record(z.string(), z.string())) })),
});
type CapabilitiesFile = z.infer<typeof fileSchema>;

export function readChecks(project: Project): CheckCommands {
  const { file, name } = project.capabilities;
  const content = readText(file, name);
  return content ? parseChecks(content.text, name) : {};
}

export function parseChecks(text: string, name: string): CheckCommands {
  const slots = parseSlots(text, name);
  return collectChecks((check) => slots[check].command);
}

export function parseSlots(text: string, name: string): Slots {
  const file = validate(parseJson(text.replace(/^\ufeff/, ""), name), fileSchema, name);
  if (file.foreman && file.foreman.version !== RECORD_VERSION) {
    throw new Failure(
      "invalid",
      `${name} has format version ${file.foreman.version} at foreman.version, and this foreman reads ${RECORD_VERSION}.`,
      "Upgrade foreman.",
    );
  }
  return Object.fromEntries(CHECK_NAMES.map((check) => [check, readSlot(file, check)])) as Slots;
}

/** The checks that have a command, in the order in which they run. */
export function collectChecks(commandFor: (check: CheckName) => string | undefined): CheckCommands {
  return Object.fromEntries(CHECK_NAMES.map((check) => [check, commandFor(check)]).filter(([, line]) => line));
}

function readSlot({ capabilities, foreman }: CapabilitiesFile, check: CheckName): Slot {
  const keys = KEYS[check];
  const details = capabilities[keys.info];
  const copies = [keys.command && capabilities[keys.command], details?.command]
    .filter((copy) => copy !== undefined)
    .map((copy) => copy ?? "");
  const switchedOff = (keys.flag && capabilities[keys.flag]) === false || details?.available === false;
  const detected = foreman?.detected?.[check];

  if (detected === undefined) {
    const written = copies.find(Boolean) ?? "";
    // agent-foreman uses the top-level keys, so they have priority.
    const on = keys.flag && copies[0] ? (capabilities[keys.flag] ?? !switchedOff) : !switchedOff;
    return { command: on ? written : "", edited: written !== "" };
  }
  // `scan` writes `false` beside an empty command. If the user then adds a command, it runs despite that `false`.
  if (switchedOff && detected !== "") return { command: "", edited: true };
  const current = copies.find((copy) => copy !== detected) ?? copies[0] ?? "";
  return { command: current, edited: current !== detected };
}
