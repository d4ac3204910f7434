import * as cases from "./cases/unittest";
import { corpus } from "./corpus";
import { UNITTEST } from "./projects/python";

corpus(UNITTEST, cases);
