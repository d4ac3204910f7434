// Reads the prompt, and approves the one criterion of the benchmark's feature.
require("node:fs").readFileSync(0);
const criterion = { index: 1, met: true, evidence: [{ path: "src/total.js", line: 1 }], reason: "It is there." };
console.log(JSON.stringify({ criteria: [criterion], vetoes: [], summary: "Scripted." }));
