import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";

const CLI = path.resolve(__dirname, "../cli");
const LAYERS = [
  "commands",
  "loop",
  "overview",
  "setup",
  "drill",
  "team",
  "board",
  "workstreams",
  "features",
  "gate",
  "tasks",
  "providers",
  "project",
  "system",
];
const layerOf = (file) => LAYERS.indexOf(file.split(path.sep)[0]);
const sources = fs
  .readdirSync(CLI, { recursive: true })
  .filter((file) => /(?<!\.d)\.ts$/.test(file))
  .map((file) => ({ file, text: fs.readFileSync(path.join(CLI, file), "utf8") }));

test("every source file is in a layer", () => {
  expect(sources.map(({ file }) => file).filter((file) => layerOf(file) < 0)).toEqual([]);
});

test("imports point only down the layers", () => {
  const imports = sources.flatMap(({ file, text }) =>
    [...text.matchAll(/(?:from |import ?\(?)"(\.[^"]+)"/g)].map(([, target]) => [
      file,
      path.join(path.dirname(file), target),
    ]),
  );
  expect(imports.length).toBeGreaterThan(sources.length);
  expect(imports.filter(([from, to]) => layerOf(to) >= 0 && layerOf(to) < layerOf(from))).toEqual([]);
});

test("only commands print or set exit codes", () => {
  const printing = sources.filter(({ text }) => /\bconsole\.\w|\bprocess\.(stdout|stderr|exit)/.test(text));
  expect([...new Set(printing.map(({ file }) => file.split(path.sep)[0]))]).toEqual(["commands"]);
});
