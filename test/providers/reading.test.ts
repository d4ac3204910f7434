import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { BUILT_INS } from "../../cli/providers/agent";

const lines = (...events) => events.map((event) => `${JSON.stringify(event)}\n`).join("");
const block = (value) => JSON.stringify(value, null, 2);
const item = (fields) => ({ type: "item.completed", item: fields });
const read = (name, output) => BUILT_INS.get(name).read({ exitCode: 0, stdout: "", stderr: "", ...output });

/** What each CLI prints for an answer, where `aside` is something that a tool or an earlier message said. */
const answered = {
  codex: (text, aside) =>
    lines(
      item({ type: "agent_message", text: aside }),
      { type: "error", message: aside },
      item({ type: "agent_message", text }),
      item({ type: "command_execution", aggregated_output: aside, text: aside }),
      { type: "turn.completed", usage: { input_tokens: 7, cached_input_tokens: 5, output_tokens: 3 } },
    ),
  gemini: (response) =>
    block({
      response,
      stats: {
        models: {
          big: { roles: { main: {} }, tokens: { total: 8 } },
          small: { roles: { router: {} }, tokens: { total: 2 } },
        },
      },
    }),
  claude: (result) =>
    lines({
      type: "result",
      result,
      total_cost_usd: 0.25,
      modelUsage: { small: { outputTokens: 1 }, big: { inputTokens: 2, cacheReadInputTokens: 4, outputTokens: 3 } },
    }),
};

const failed = {
  codex: (message) => ({ stdout: lines({ type: "turn.failed", error: { message } }) }),
  gemini: (error) => ({ stderr: `Error: trace\n    at x {\n  a: 1\n}\n${block({ error })}\nCleaning up\n` }),
  claude: (fields) => ({ stdout: lines({ type: "result", subtype: "success", is_error: true, ...fields }) }),
};

const alarming = fc.constantFrom(
  "status 429: usage limit",
  "Not logged in",
  `\n${failed.codex("usage limit").stdout}`,
  `\n${failed.gemini({ code: 429 }).stderr}`,
  `\n${failed.claude({ api_error_status: 429 }).stdout}`,
);
const words = fc.array(fc.oneof(alarming, fc.string({ unit: "binary" }))).map((parts) => parts.join(""));

describe.each([
  ["codex", null, null],
  ["gemini", "big", null],
  ["claude", "big", 0.25],
])("%s", (name, model, costUsd) => {
  test("gives back any answer whole, and finds no fault in what it or a tool says", () => {
    fc.assert(
      fc.property(words, words, (text, aside) => {
        const reading = read(name, { stdout: `An update is out\n${answered[name](text, aside)}`, stderr: aside });
        expect(reading).toEqual({ text, model, usage: { tokens: 10, costUsd } });
      }),
    );
  });

  test("a crash at any point is `down`, whatever the answer was about", () => {
    fc.assert(
      fc.property(words, fc.nat(), (text, cut) => {
        const whole = answered[name](text, text);
        expect(read(name, { exitCode: 1, stdout: whole.slice(0, cut % whole.length) }).fault.why).toBe("down");
      }),
    );
  });

  test("survives any value in any field", () => {
    const spoilt = (json, at, value) => {
      let seen = 0;
      return JSON.parse(json, (_, original) => (seen++ === at ? value : original));
    };
    const samples = [
      answered[name]("yes", "aside"),
      failed[name](name === "codex" ? "no" : { code: 1 }).stdout ?? "{}",
    ];
    fc.assert(
      fc.property(fc.constantFrom(...samples), fc.nat(16), fc.jsonValue(), (sample, at, value) => {
        const stdout =
          name === "gemini"
            ? block(spoilt(sample, at, value))
            : lines(
                ...sample
                  .trim()
                  .split("\n")
                  .map((line) => spoilt(line, at, value)),
              );
        const { text, usage } = read(name, { stdout });
        expect(text).toBeTypeOf("string");
        for (const amount of Object.values(usage)) expect(amount === null || amount >= 0).toBe(true);
      }),
    );
  });
});

test.each([
  ["codex", "unexpected status 401 Unauthorized: no key", "login"],
  ["codex", "Your access token could not be refreshed. Please log out and sign in again.", "login"],
  ["codex", "exceeded retry limit, last status: 429 Too Many Requests", "limit"],
  ["codex", "You’ve hit your usage limit.", "limit"],
  ["codex", "Quota exceeded.", "limit"],
  ["codex", "unexpected status 500, request 429401", "down"],
  ["gemini", { code: 41, message: "Set an auth method" }, "login"],
  ["gemini", { code: 400, message: "API key not valid." }, "login"],
  ["gemini", { code: 429, message: "Slow down" }, "limit"],
  ["gemini", { type: "INVALID_STREAM" }, "empty"],
  ["gemini", { code: 500 }, "down"],
  ["claude", { result: "Not logged in · Please run /login" }, "login"],
  ["claude", { api_error_status: 401 }, "login"],
  ["claude", { api_error_status: 429 }, "limit"],
  ["claude", { api_error_status: 400, result: "Credit balance is too low" }, "limit"],
  ["claude", { subtype: "error_max_structured_output_retries", errors: ["Five tries"] }, "empty"],
  ["claude", { api_error_status: 529, result: "Overloaded" }, "down"],
])("%s reporting %j is %s, and the report is not taken for an answer", (name, report, why) => {
  expect(read(name, { exitCode: 1, ...failed[name](report) })).toMatchObject({ text: "", fault: { why } });
});

describe("Codex's last message", () => {
  const said = (phase) => item({ type: "agent_message", text: "no", phase });
  const command = { type: "item.started", item: { type: "command_execution" } };
  const limit = { type: "turn.failed", error: { message: "usage limit" } };

  test.each([
    ["is marked as progress", [said("commentary")], "", "empty"],
    ["has no phase, and work follows it", [said(), command], "", "empty"],
    ["is progress, and the turn then fails", [said("commentary"), command, limit], "", "limit"],
    ["is final, and the turn then fails", [said("final_answer"), command, limit], "no", "limit"],
    ["follows progress and work", [said("commentary"), command, said(), item({ type: "todo_list" })], "no", undefined],
  ])("%s", (_, events, text, why) => {
    const reading = read("codex", { stdout: lines(...events) });
    expect([reading.text, reading.fault?.why]).toEqual([text, why]);
  });
});

test("Claude's structured output is preferred to its prose", () => {
  const stdout = lines({ type: "result", result: "Done.", structured_output: { met: false } });
  expect(read("claude", { stdout }).text).toBe('{"met":false}');
});

test("a usage error is quoted by its cause, not by the help that follows", () => {
  const stderr = "error: unexpected argument '--new'\n\nFor more information, try '--help'.\n";
  expect(read("codex", { exitCode: 2, stderr }).fault.message).toBe("Exit 2: error: unexpected argument '--new'");
});

test("Gemini's exit code alone can say that it is not signed in", () => {
  expect(read("gemini", { exitCode: 41, stderr: "Manual authorization is required" }).fault.why).toBe("login");
});
