import * as cases from "./cases/node-shortcuts";
import { corpus } from "./corpus";
import { NODE } from "./projects/node";

corpus(NODE, cases);
