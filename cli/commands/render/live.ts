import type { RunEvent, Spent } from "../../loop/events";
import type { Session } from "../../project/session";
import { brief, clip } from "../../system/text";
import { describeCost, describeEnding, duration, eventLines } from "./run";
import { dim, joinLines } from "./style";

const ERASE_DOWN = "\r\u001b[J";
const [WRAP_OFF, WRAP_ON] = ["\u001b[?7l", "\u001b[?7h"];

interface WorkerRow {
  feature: string;
  since: number;
  step: () => string;
}

/**
 * Shows a row for each worker and a progress bar, below the permanent lines. The cursor stays visible, above the rows.
 * Each frame restores the terminal's modes, so nothing needs a reset even after kill -9.
 */
export class LiveView {
  private readonly work = new Map<number, WorkerRow>();
  private readonly began = Date.now();
  private readonly ticker = setInterval(() => this.draw(), 1000).unref();
  private readonly tally = { verified: 0, submitted: 0, failed: 0, blocked: 0 };
  private plan?: { workers: number; features: number };
  private spent?: Spent;
  private progress = "";
  private closed = false;

  constructor(
    private readonly terminal: NodeJS.WriteStream,
    private readonly session: Session,
  ) {
    process.once("exit", () => this.close());
    terminal.on("resize", () => this.draw());
  }

  show(event: RunEvent): void {
    this.progress = event.type === "progress" ? brief(event.message, 300) : "";
    this.draw(this.update(event));
  }

  close(): void {
    if (!this.closed) this.terminal.write(ERASE_DOWN);
    this.closed = true;
    clearInterval(this.ticker);
  }

  /** Updates the rows, and returns the permanent text to print above them. */
  private update(event: RunEvent): string | undefined {
    if (event.type === "start") this.plan = event;
    if (event.type === "start" || event.type === "warning" || event.type === "pull-request")
      return joinLines(eventLines(event, this.session));
    if (event.type === "progress" || event.type === "summary") return undefined;
    const { feature, worker } = event;
    const since = this.work.get(worker)?.feature === feature ? (this.work.get(worker)?.since ?? 0) : Date.now();
    if (event.type !== "ended") {
      this.work.set(worker, { feature, since, step: stepOf(event) });
      return undefined;
    }
    this.work.delete(worker);
    this.tally[event.outcome]++;
    this.spent = event.spent;
    return `${brief(feature)} ${describeEnding(event)} ${dim(`(${duration(Date.now() - since)})`)}`;
  }

  private draw(kept?: string): void {
    if (this.closed) return;
    const width = Math.max(2, (this.terminal.columns || 80) - 1);
    const rows = this.rows(width, Math.max(3, (this.terminal.rows || 24) - 2));
    // `clip` counts characters. With wrapping off, double-width characters cannot overflow the row either.
    const frame = rows.map((row) => `\n${clip(row, width)}`).join("");
    const back = rows.length > 0 ? `\u001b[${rows.length}A\r` : "";
    this.terminal.write(`${ERASE_DOWN}${kept ? `${kept}\n` : ""}${WRAP_OFF}${frame}${WRAP_ON}${back}`);
  }

  private rows(width: number, height: number): string[] {
    const progress = this.progress ? [this.progress] : [];
    if (!this.plan) return progress;
    const room = height - 1 - progress.length;
    // There can be more workers than requested: extra ones finish the work that an earlier run left.
    const all = Math.max(this.plan.workers, ...this.work.keys());
    const shown = all > room ? room - 1 : all;
    const longest = Math.max(0, ...[...this.work.values()].map(({ feature }) => feature.length));
    const column = Math.max(2, Math.min(longest, Math.floor(width / 3)));
    const workers = Array.from({ length: shown }, (_, at) => {
      const work = this.work.get(at + 1);
      if (!work) return `[${at + 1}] idle`;
      const time = duration(Date.now() - work.since).padStart(7);
      return `[${at + 1}] ${brief(work.feature, column).padEnd(column)} ${time}  ${work.step()}`;
    });
    const hidden = all - shown;
    return [
      ...workers,
      ...(hidden > 0 ? [`… and ${hidden} more`] : []),
      ...progress,
      this.bar(width, this.plan.features),
    ];
  }

  private bar(width: number, features: number): string {
    const { verified, submitted, failed, blocked } = this.tally;
    const cells = Math.min(24, Math.floor(width / 4));
    const filled = Math.floor((cells * (verified + submitted)) / Math.max(features, verified + submitted, 1));
    const facts = [
      submitted > 0 ? `${submitted}/${features} submitted` : `${verified}/${features} verified`,
      failed > 0 && `${failed} failed`,
      blocked > 0 && `${blocked} blocked`,
      duration(Date.now() - this.began),
      this.spent && describeCost(this.spent),
    ];
    return `${"█".repeat(filled).padEnd(cells, "░")} ${facts.filter(Boolean).join(", ")}`;
  }
}

function stepOf(event: Extract<RunEvent, { type: "claimed" | "step" | "refused" | "waiting" }>): () => string {
  if (event.type === "waiting") {
    const until = Date.now() + event.seconds * 1000;
    return () => `waiting ${duration(Math.max(0, until - Date.now()))}: ${brief(event.why, 200)}`;
  }
  if (event.type === "claimed") return () => `started: ${brief(event.description, 200)}`;
  const [step, detail = ""] = event.type === "step" ? [event.step, event.message] : ["refused", event.reasons[0]];
  return () => `${step}${event.attempt > 1 ? `, attempt ${event.attempt}` : ""}: ${brief(detail, 200)}`;
}
