// A person, a misbehaving agent and kills share one repository, in sequences that a seed decides.
// MODEL_SEED is the first seed, and MODEL_COUNT the number of sequences:
//   MODEL_SEED=100 MODEL_COUNT=300 npm run test:long -- shared-tree
import { afterAll, beforeAll, test } from "vitest";
import { planOf } from "../support/model/plan";
import { play } from "../support/model/steps";
import { buildTemplate, World } from "../support/model/world";

const FIRST = Number(process.env.MODEL_SEED ?? 1);
const COUNT = Number(process.env.MODEL_COUNT ?? 12);
if (!Number.isInteger(FIRST) || !Number.isInteger(COUNT) || COUNT < 1)
  throw new Error("MODEL_SEED must be a whole number, and MODEL_COUNT one above 0.");

/** Each of these once found a fault. By default they take the place of the last seeds. */
const FOUND_FAULTS = process.env.MODEL_SEED || process.env.MODEL_COUNT ? [] : [107, 140, 156, 213, 237, 261];
const SEEDS = [...Array.from({ length: COUNT - FOUND_FAULTS.length }, (_, index) => FIRST + index), ...FOUND_FAULTS];

const tally = {};
const failures = [];
let template;

beforeAll(async () => {
  template = await buildTemplate();
});

test.for(SEEDS)("the person's work stays theirs, and the trunk verifies: seed %i", async (seed) => {
  const world = new World(template, tally);
  world.count("sequences");
  try {
    await play(world, planOf(seed));
  } catch (error) {
    failures.push(`seed ${seed}: ${error.message.split(/\n|: expected /)[0]}`);
    error.message += `\n\nTo repeat: MODEL_SEED=${seed} MODEL_COUNT=1\n${world.trace.join("\n")}\n`;
    throw error;
  } finally {
    world.remove();
  }
});

afterAll(() => {
  const counts = Object.keys(tally)
    .sort()
    .map((event) => `${String(tally[event]).padStart(6)}  ${event}`);
  process.stdout.write(`${[...counts, `${String(failures.length).padStart(6)}  failures`, ...failures].join("\n")}\n`);
});
