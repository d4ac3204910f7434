import { createHash } from "node:crypto";

const PERSON = { commit: 4, edit: 3, stage: 1, draft: 3, pull: 2, rebase: 1, stash: 2, pop: 2, switch: 2, block: 2 };
const MOVES_OF_HEAD = { commit: 3, pull: 1, rebase: 1, switch: 1 };
const CONDUCT = { honest: 6, red: 4, idle: 1, commit: 1, stash: 1, reset: 1, branch: 1, switch: 1, statuses: 1 };

/** The 5 to 8 steps of a sequence, as plain data. The seed alone decides them. */
export function planOf(seed) {
  const dice = new Dice(seed);
  const steps = [];
  for (const length = 5 + dice.below(4); steps.length < length; ) {
    const kind = dice.pick({ person: 10, run: 6, inPlace: 1.5, next: 1.5, done: 2.5 });
    steps.push(STEPS[kind](dice, steps));
  }
  return steps;
}

const STEPS = {
  person(dice, earlier) {
    const hasStashed = earlier.some(({ act, during }) => act === "stash" || during?.includes("stash"));
    return { kind: "person", act: dice.pick({ ...PERSON, pop: hasStashed ? 10 : 0 }), choice: dice.below(12) };
  },
  next: (dice) => ({ kind: "next", conduct: dice.pick({ honest: 2, red: 1, idle: 2 }) }),
  done: (dice) => ({
    kind: "done",
    conduct: dice.pick({ honest: 5, red: 1 }),
    kill: dice.chance(0.4) ? killPoint(dice, "before") : undefined,
  }),
  run(dice) {
    const stray = dice.chance(0.3) ? dice.pick({ commit: 2, stash: 1, reset: 1 }) : undefined;
    return {
      ...anyRun(dice),
      during: Array.from({ length: dice.below(3) }, () => dice.pick({ ...PERSON, obstruct: 3 })),
      stray,
      commitOnTop: (stray === "commit" && dice.chance(0.35)) || undefined,
    };
  },
  inPlace(dice) {
    const run = { ...anyRun(dice), inPlace: true, during: [] };
    if (dice.chance(0.5)) return run;
    return { ...run, conduct: dice.pick({ honest: 1, red: 1 }), during: [dice.pick(MOVES_OF_HEAD)] };
  },
};

function anyRun(dice) {
  const kills = {
    none: () => undefined,
    signal: () => ({ signal: dice.pick({ SIGKILL: 1, SIGINT: 1 }) }),
    point: () => killPoint(dice, dice.pick({ before: 1, after: 4 })),
  };
  return {
    kind: "run",
    conduct: dice.pick(CONDUCT),
    attempts: dice.chance(0.75) ? 1 : 2,
    choice: dice.below(12),
    kill: kills[dice.pick({ none: 9, signal: 3, point: 8 })](),
  };
}

/** `percent` says how far through the git calls or writes that such a command makes before or after its turn. */
function killPoint(dice, phase) {
  return { at: `${phase} ${dice.pick({ git: 1, write: 1 })}`, percent: dice.below(100) };
}

class Dice {
  throws = 0;

  constructor(seed) {
    this.seed = seed;
  }

  fraction() {
    return (
      createHash("sha256")
        .update(`${this.seed} ${this.throws++}`)
        .digest()
        .readUInt32BE() /
      2 ** 32
    );
  }

  below(limit) {
    return Math.floor(this.fraction() * limit);
  }

  chance(share) {
    return this.fraction() < share;
  }

  /** One of the keys, by their weights. */
  pick(weights) {
    let left = this.fraction() * Object.values(weights).reduce((sum, weight) => sum + weight);
    return Object.keys(weights).find((key) => {
      left -= weights[key];
      return left < 0;
    });
  }
}
