import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { annotations, disableCommands, jobSummary } from "../../cli/commands/render/github";
import { junitReport } from "../../cli/commands/render/junit";
import { joinLines } from "../../cli/commands/render/style";
import { verifyLines } from "../../cli/commands/render/verify";
import { plain } from "../../cli/system/text";

const PIECES = [
  ..."\n\r\t \0\u0085\u2028\ufffe:,%#[`~<>&\"'",
  ..."\ud800|::|\n::error::|##[|%0A|\n```|\n````\n|]]>|</failure>|<img src=x>|\u001b[31m|&amp;".split("|"),
];
const hostile = fc.string({ unit: fc.oneof(fc.constantFrom(...PIECES), fc.string({ unit: "binary", maxLength: 1 })) });
const settings = { seed: 3, numRuns: 500 };

/** A result with the text wherever a user, a tool or a model has a say. */
function resultWith(text) {
  const finding = { kind: "skip", severity: "block", path: text, line: 1, message: text, explanations: [] };
  const explained = { ...finding, explanations: [{ by: "receipt", source: text, text }] };
  return {
    outcome: "refused",
    ids: [text],
    verified: 1,
    claimed: 0,
    reviewsOnTrust: 0,
    checks: [{ name: text, durationMs: 1, tests: null, green: true }],
    range: { from: "a", head: "b", binding: false, findings: [finding, explained], uncommitted: [text] },
    reviewed: [{ feature: text, reviews: [{ reviewer: text, model: text, summary: text }] }],
    faults: [{ kind: "red", features: [text], message: text, remedy: text, check: text, tail: text }],
    marked: [],
  };
}

test("a real XML parser reads back the same cases and the same text", () => {
  const texts = fc.sample(hostile, settings);
  const reader = `import json, sys, xml.etree.ElementTree as xml
roots = [xml.fromstring(report.encode()) for report in json.load(sys.stdin.buffer)]
print(json.dumps([[len(list(root.iter())), root.find(".//failure").get("message")] for root in roots]))`;
  const input = JSON.stringify(texts.map((text) => junitReport(resultWith(text))));
  const read = JSON.parse(execFileSync("python3", ["-c", reader], { input, env: { PATH: process.env.PATH } }));
  expect(read).toEqual(texts.map((text) => [8, plain(text).replace(/[\p{Cs}\ufffe\uffff]/gu, "\ufffd")]));
});

test("tests that no check runs fail the JUnit report, with or without a range", () => {
  const faults = [{ kind: "unrun-tests", features: [], message: "No check runs a.py", remedy: "Add one" }];
  for (const range of [null, resultWith("word").range]) {
    const report = junitReport({ ...resultWith("word"), range, faults });
    expect(report).toContain('failures="1"');
    expect(report).toMatch(/name="all tests are run".*\n.*<failure type="unrun-tests"/);
  }
});

test("no text adds a workflow command or a property to one", () => {
  const command = /^::(error|warning|notice) title=[^:,]*(,file=[^:,]*,line=1)?::(?!.*##\[)/s;
  fc.assert(
    fc.property(hostile, (text) => {
      const lines = annotations(resultWith(text)).split(/[\r\n]/);
      expect(lines.map((line) => command.exec(line)?.[1])).toEqual(["error", "warning", "notice", undefined]);
      expect(decodeURIComponent(/,file=([^,]*)/.exec(lines[1])[1])).toBe(disableCommands(plain(text)));
      expect(disableCommands(joinLines(verifyLines(resultWith(plain(text)))))).not.toMatch(/^\s*::|##\[/m);
    }),
    settings,
  );
});

test("each level has at most the ten annotations that GitHub shows, and the last lists the rest", () => {
  const result = resultWith("word");
  const faults = Array.from({ length: 60 }, (_, at) => ({ kind: "red", message: `fault ${at}` }));
  const lines = annotations({ ...result, faults })
    .trimEnd()
    .split("\n");
  expect(lines.map((line) => /\w+/.exec(line)[0])).toEqual([...Array(10).fill("error"), "warning", "notice"]);
  expect(lines[9]).toMatch(/51 more::fault 9%0A.*fault 59$/);
});

test("no text leaves its code block in the job summary", () => {
  const outsideCode = (markdown) => {
    let fence;
    return markdown.split(/\r\n?|\n/).filter((line) => {
      const inside = fence !== undefined;
      if (!inside) fence = /^`{3,}/.exec(line)?.[0];
      else if (new RegExp(`^ {0,3}${fence}\`*[ \\t]*$`).test(line)) fence = undefined;
      return !inside && fence === undefined;
    });
  };
  const frame = outsideCode(jobSummary(resultWith("word")));
  expect(frame.join()).not.toContain("word");
  fc.assert(
    fc.property(hostile, (text) => void expect(outsideCode(jobSummary(resultWith(text)))).toEqual(frame)),
    settings,
  );
});
