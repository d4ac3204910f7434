import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { expect } from "vitest";
import { parse, stringify } from "yaml";
import { ROOT } from "../support/sandbox";
import { differences, normalise, promised } from "./compare";
import { RECORDING, Workplace } from "./workplace";

export const readYaml = (file) => parse(fs.readFileSync(path.join(__dirname, file), "utf8"));

export function writeYaml(file, value) {
  const text = stringify(value, { lineWidth: 0, blockQuote: "literal", aliasDuplicateObjects: false });
  const local = [`${os.tmpdir()}/`, ROOT, process.execPath, os.hostname()].filter((each) => text.includes(each));
  expect(local, `${file} must hold nothing of this machine`).toEqual([]);
  fs.writeFileSync(
    path.join(__dirname, file),
    `# What foreman 0.10.8 did. Written by record.mjs: do not edit.\n${text}`,
  );
}

/** Plays a scenario and compares each step with its recording. Under record.mjs, it first writes the recording. */
export async function playScenario(name, scenario) {
  const box = new Workplace();
  const paths = { [box.cli]: "<foreman>", [box.outside]: "<sandbox>", [process.execPath]: "<node>", [ROOT]: "<pack>" };
  const given = new Set();
  const steps = [];

  /**
   * One step: `foreman <line> --json`. In the line, single quotes hold a word with spaces. The options are `env`,
   * `input`, `terminal`, and `corrected`: the fields that differ from the recording on purpose, with today's values.
   */
  async function play(line, { terminal, corrected = {}, ...options } = {}) {
    const words = line.match(/'[^']*'|\S+/g).map((word) => word.replace(/^'|'$/g, ""));
    for (const word of words) given.add(word);
    const { code, stdout } = terminal ? await onTerminal(box, line) : await box.foreman(...words, "--json", options);
    const output = words[0] === "run" ? eventsIn(stdout) : stdout ? JSON.parse(stdout) : null;
    steps.push({ corrected, step: normalise({ command: line, exitCode: code, output }, paths) });
    return output;
  }
  await scenario(play, box);

  const file = `recordings/${name}.yaml`;
  if (RECORDING)
    writeYaml(
      file,
      steps.map(({ step }) => promised(step, given)),
    );
  const recorded = readYaml(file);
  expect(steps.map(({ step }) => step.command)).toEqual(recorded.map(({ command }) => command));
  const broken = steps.flatMap(({ step, corrected }, at) =>
    differences(withValues(recorded[at], RECORDING ? {} : corrected), step).map(
      (difference) => `step ${at + 1}, foreman ${step.command}: ${difference}`,
    ),
  );
  expect(broken.join("\n")).toBe("");
}

async function onTerminal(box, line) {
  const answer = path.join(box.outside, "answer.json");
  // macOS has BSD's `script`, which takes other arguments and refuses a socket as its input.
  const script =
    process.platform === "darwin" ? 'script -q /dev/null sh -c "$0" < /dev/null' : 'script -qec "$0" /dev/null';
  const { code } = await box.link("script").start("sh", ["-c", script, `foreman ${line} --json > '${answer}'`]);
  return { code, stdout: box.read(answer) };
}

/** The events of a run, in order. One `progress` stands for all, and one `step` for a series of the same step. */
function eventsIn(stdout) {
  const events = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const isProgress = ({ type }) => type === "progress";
  const isRepeat = (event, at, all) => event.type === "step" && event.step === all[at - 1].step;
  return {
    events: events.filter((event) => !isProgress(event)).filter((...each) => !isRepeat(...each)),
    progress: events.find(isProgress),
  };
}

/** A copy of `object` with the value at each dotted path replaced. */
function withValues(object, values) {
  const copy = structuredClone(object);
  for (const [dotted, value] of Object.entries(values)) {
    const keys = dotted.split(".");
    keys.slice(0, -1).reduce((inner, key) => inner[key], copy)[keys.at(-1)] = value;
  }
  return copy;
}
