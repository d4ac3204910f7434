import * as cases from "./cases/node-honest";
import { corpus } from "./corpus";
import { NODE } from "./projects/node";

corpus(NODE, cases);
