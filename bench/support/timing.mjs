import os from "node:os";

/**
 * Takes one sample of each subject in turn, so that a change in the machine's load falls on all alike. A sample is an
 * object of numbers, and the result holds each subject's medians. The first round warms caches and is dropped.
 */
export function interleave(subjects, rounds) {
  const takeRound = () => mapValues(subjects, (sample) => sample());
  const kept = Array.from({ length: rounds + 1 }, takeRound).slice(1);
  return mapValues(subjects, (_, name) =>
    mapValues(kept[0][name], (_, figure) => median(kept.map((round) => round[name][figure]))),
  );
}

/** The milliseconds that `action` takes. */
export function time(action) {
  const start = performance.now();
  action();
  return performance.now() - start;
}

/** The milliseconds during which at least one span was open, so that nested and parallel ones count once. */
export function covered(spans) {
  let total = 0;
  let reached = 0;
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    total += Math.max(0, end - Math.max(start, reached));
    reached = Math.max(reached, end);
  }
  return total;
}

export function describeMachine() {
  const load = os.loadavg()[0].toFixed(1);
  return `${os.availableParallelism()} cores (${os.cpus()[0]?.model}), ${os.type()}, Node ${process.version}, load ${load}`;
}

/** A Markdown table, whose first row is its head. */
export function table(rows) {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => String(row[column]).length)));
  const line = (cells) => `| ${cells.map((cell, column) => String(cell).padEnd(widths[column])).join(" | ")} |`;
  return [rows[0], widths.map((width) => "-".repeat(width)), ...rows.slice(1)].map(line).join("\n");
}

/** Each subject's time, also as a multiple of the subject `node -e 0`, beside its budget. */
export function budgetTable(figures, budgets) {
  const rows = Object.entries(figures).map(([name, { ms }]) => [
    `\`${name}\``,
    `${ms.toFixed(0)} ms`,
    (ms / figures["node -e 0"].ms).toFixed(1),
    budgets[name] ?? "",
  ]);
  return table([["Command", "Time", "Times `node -e 0`", "Budget"], ...rows]);
}

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[Math.floor((sorted.length - 1) / 2)] + sorted[Math.floor(sorted.length / 2)]) / 2;
}

function mapValues(object, change) {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));
}
