import fs from "node:fs";
import path from "node:path";
import { ROOT, Sandbox } from "./sandbox";

export const HOUR = 3_600_000;

/** A team of three, on a clock that the test sets. */
export class TimedTeam extends Sandbox {
  constructor(start, name = "team") {
    super(name);
    fs.cpSync(path.join(__dirname, "team"), this.dir, { recursive: true });
    this.env.NODE_OPTIONS = `--require ${JSON.stringify(path.join(ROOT, "examples/clock.cjs"))}`;
    this.setClock(start);
    for (const file of this.names()) this.stamp(file);
  }

  setClock(moment) {
    this.now = new Date(moment).getTime();
    this.env.FAKE_NOW = String(this.now);
    return this;
  }

  stamp(file) {
    fs.utimesSync(this.path(file), new Date(this.now), new Date(this.now));
    return this;
  }

  /** Writes a file at the clock's time. */
  produce(file, content = "News.\n") {
    return this.write({ [file]: content }).stamp(file);
  }

  /** A stand-in for OpenClaw that answers with these, and notes every other call in ~/calls. */
  openclaw({ jobs = [], agents = [] }) {
    return this.write({
      [path.join(this.home, "cron.json")]: { jobs },
      [path.join(this.home, "agents.json")]: agents,
      [path.join(this.bin, "openclaw")]:
        '#!/bin/sh\nif [ "$2" = list ]; then cat "$HOME/$1.json"; else printf "%s\\n" "$*" >> "$HOME/calls"; fi\n',
    });
  }
}
