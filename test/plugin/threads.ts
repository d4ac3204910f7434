export const BOOTH = "projects/fair/workstreams/booth";
export const FLYER = "projects/fair/workstreams/flyer";
export const DISCORD_KEY = "agent:main:discord:channel:1234567890123456789";
export const SLACK_KEY = "agent:main:slack:channel:c01aaa111:thread:1700000000.000100";

/** A workspace with no ai/ and no git, whose two workstreams are bound to the threads of those keys. */
export const TWO_THREADS = {
  "projects/fair/AGENTS.md": "# Fair\n\nSpend nothing without asking.\n",
  [`${BOOTH}/BRIEF.md`]: "# Brief\n\nthread_id: discord:1234567890123456789\n\n## Objective\n\nRent a corner booth\n",
  [`${BOOTH}/STATUS.md`]: "# Status\n\nPhase: active\nNext: Measure the hall\n",
  [`${FLYER}/BRIEF.md`]: "# Brief\n\nthread_id: slack:C01AAA111/1700000000.000100\n\n## Objective\n\nPrint a flyer\n",
  [`${FLYER}/STATUS.md`]: "# Status\n\nPhase: active\nNext: Choose the paper\n",
};
