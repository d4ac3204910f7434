import { clip, plain } from "../../system/text";

const TAIL_LINES = 30;
const FAILURE_LINES = 14;
const RUNNERS_OWN_FRAME = /\bnode:(internal|async_hooks)|[/\\](node_modules|site-packages)[/\\].*:\d+/;
const TAP_NOISE = /^\s*(# Subtest: |(duration_ms|failureType|type): |(---|\.\.\.)$|# (suites|cancelled|duration_ms) )/;
const FAILURE = /^\s*(not ok \d|✖ |FAIL\b|FAILED\b|ERROR\b|--- FAIL|● .+|---- .+ stdout ----|_{3,} .+ _{3,}$)/;

/** The part of a red run that says why: its end and, where that is only passing tests, the first failure too. */
export function failureExcerpt(output: string): string {
  const lines = plain(output)
    .trimEnd()
    .split("\n")
    .map((line) => clip(line, 240))
    .filter((line) => !RUNNERS_OWN_FRAME.test(line) && !TAP_NOISE.test(line));
  const tailStart = Math.max(0, lines.length - TAIL_LINES);
  const first = lines.findIndex((line) => FAILURE.test(line));
  if (first < 0 || first >= tailStart) return lines.slice(tailStart).join("\n");
  const end = first + FAILURE_LINES;
  return (end >= tailStart ? lines.slice(first) : [...lines.slice(first, end), "…", ...lines.slice(tailStart)]).join(
    "\n",
  );
}
