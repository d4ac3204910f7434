import { type Fault, refuses } from "../../features/verify/fault";
import type { VerifyResult } from "../../features/verify/verify";
import { plain } from "../../system/text";

interface Case {
  group: string;
  name: string;
  faults: Fault[];
  durationMs?: number;
}

/** A test case for each feature and each check, one for the list, one for a range, and one if tests are not run. */
export function junitReport({ ids, checks, range, faults }: VerifyResult): string {
  const ofKind = (wanted: Fault["kind"]): Fault[] => faults.filter(({ kind }) => kind === wanted);
  const unrun = ofKind("unrun-tests");
  const ofRange = faults.filter(
    ({ kind, features, check }) => kind !== "list" && kind !== "unrun-tests" && features.length === 0 && !check,
  );
  const cases: Case[] = [
    { group: "list", name: "ids and dependencies", faults: ofKind("list") },
    ...(unrun.length > 0 ? [{ group: "checks", name: "all tests are run", faults: unrun }] : []),
    ...(range ? [{ group: "range", name: "no unexplained shortcut", faults: ofRange }] : []),
    ...ids.map((name) => ({
      group: "features",
      name,
      faults: faults.filter(({ kind, features }) => kind !== "list" && features.includes(name)),
    })),
    ...checks.map(({ name, durationMs }) => ({
      group: "checks",
      name,
      durationMs,
      faults: faults.filter(({ check }) => check === name),
    })),
  ];
  const counted = (tag: string): number => cases.filter((each) => tagOf(each) === tag).length;
  const totals = `name="foreman verify" tests="${cases.length}" failures="${counted("failure")}" errors="${counted("error")}"`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${totals}>`,
    `  <testsuite ${totals}>`,
    ...cases.map(testCase),
    "  </testsuite>",
    "</testsuites>\n",
  ].join("\n");
}

function tagOf({ faults }: Case): "failure" | "error" | undefined {
  if (faults.length === 0) return undefined;
  return faults.some(refuses) ? "failure" : "error";
}

function testCase(each: Case): string {
  const { group, name, faults, durationMs = 0 } = each;
  const opening = `    <testcase classname="foreman.${group}" name="${attribute(name)}" time="${(durationMs / 1000).toFixed(3)}"`;
  const [first] = faults;
  if (!first) return `${opening}/>`;
  const detail = faults.map(({ message, tail, remedy }) => [message, tail, remedy].filter(Boolean).join("\n"));
  const body = `<${tagOf(each)} type="${first.kind}" message="${attribute(first.message)}">${xml(detail.join("\n\n"))}</${tagOf(each)}>`;
  return `${opening}>\n      ${body}\n    </testcase>`;
}

/** XML cannot hold control characters, lone surrogates, U+FFFE or U+FFFF, even as references. */
function xml(text: string): string {
  return plain(text)
    .replace(/[\p{Cs}\ufffe\uffff]/gu, "\ufffd")
    .replace(/[&<>"]/g, reference);
}

function attribute(text: string): string {
  return xml(text).replace(/[\n\t]/g, reference);
}

function reference(character: string): string {
  return `&#${character.charCodeAt(0)};`;
}
