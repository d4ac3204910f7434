import * as cases from "./cases/pytest";
import { corpus } from "./corpus";
import { PYTEST } from "./projects/python";

corpus(PYTEST, cases);
