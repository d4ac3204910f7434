import { expect, test } from "vitest";
import { createProgram } from "../../cli/commands/program";
import { Sandbox } from "../support/sandbox";

const box = new Sandbox();
const everyVerb = (verb) => [verb, ...verb.verbs.flatMap(everyVerb)].filter(({ name }) => name !== "help");
const described = everyVerb((await box.ok("--help", "--json")).json);

test("starts with the daily five", async () => {
  const { stdout } = await box.ok("--help");
  const verbs = [...stdout.matchAll(/^ {2}([a-z]+) {2}/gm)].map(([, verb]) => verb);
  expect(verbs.slice(0, 5)).toEqual(["next", "note", "check", "done", "status"]);
});

test.each([[[]], [["stream"]], [["team"]], [["project"]]])(
  "%j gives each verb one line of 80 columns",
  async (verb) => {
    const lines = (await box.ok(...verb, "--help")).stdout.split("\n");
    expect(lines.filter((line) => line.length > 80 || line.startsWith("   "))).toEqual([]);
  },
);

test("a verb's help has its examples, as text and as JSON", async () => {
  expect((await box.ok("help", "tdd")).stdout).toContain("Examples:\n  foreman tdd strict");
  expect((await box.ok("tdd", "--help", "--json")).json).toMatchObject({
    name: "tdd",
    arguments: [{ name: "mode", choices: ["strict", "recommended", "disabled"] }],
    examples: ["foreman tdd strict"],
  });
});

test("every verb has an example", () => {
  expect(described.filter(({ examples }) => examples.length === 0).map(({ name }) => name)).toEqual([]);
});

/** Why a command line would be refused before its verb runs. */
async function faultOf(line) {
  const words = line.replace(/ +[#>].*/, "").match(/"[^"]*"|\S+/g);
  const args = words.slice(1).map((word) => word.replaceAll('"', ""));
  const program = (await createProgram(args)).hook("preAction", () => Promise.reject("accepted"));
  const stop = await program.parseAsync(args, { from: "user" }).catch((error) => error);
  return stop === "accepted" ? [] : `${line}: ${stop.message}`;
}

test("every example is accepted, and a wrong one would not be", async () => {
  const examples = new Set(described.flatMap(({ examples }) => examples));
  expect((await Promise.all([...examples].map(faultOf))).flat()).toEqual([]);
  for (const wrong of ["foreman next --all", "foreman block", "foreman tdd lax"])
    expect(await faultOf(wrong)).toContain("error:");
});
