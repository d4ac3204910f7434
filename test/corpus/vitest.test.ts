import * as cases from "./cases/vitest";
import { corpus } from "./corpus";
import { VITEST } from "./projects/vitest";

corpus(VITEST, cases);
