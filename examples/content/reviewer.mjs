// A scripted reviewer, so that the demo needs no account. It shows the wiring, and nothing of a model's judgement:
// a criterion is met when the file that it names holds each phrase that it quotes.
import fs from "node:fs";

const [, listed = ""] = /## Criteria\n\n(.*?)\n\n/s.exec(fs.readFileSync(0, "utf8")) ?? [];
const criteria = [...listed.matchAll(/^(\d+)\. (output\/\S+)(.*)$/gm)].map(([, index, path, rest]) => {
  const text = fs.existsSync(path) ? fs.readFileSync(path, "utf8") : "";
  const missing = [...rest.matchAll(/'(.+?)'/g)].map(([, phrase]) => phrase).filter((phrase) => !text.includes(phrase));
  const reason = missing.length > 0 ? `It lacks ${missing.join(" and ")}.` : "It is there.";
  return { index: Number(index), met: missing.length === 0, evidence: [{ path, line: 1 }], reason };
});
console.log(JSON.stringify({ criteria, vetoes: [], summary: "Scripted: it looked for the quoted phrases." }));
