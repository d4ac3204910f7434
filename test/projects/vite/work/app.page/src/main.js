import { summary } from "./summary.js";

document.querySelector("p").textContent = summary([]);
