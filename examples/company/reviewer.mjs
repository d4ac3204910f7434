// A scripted reviewer, so that the example needs no account. It shows the wiring, and nothing of a model's judgement.
// A criterion is met when the file that it names holds each phrase that it quotes. A correction bans what it quotes.
import fs from "node:fs";

const prompt = fs.readFileSync(0, "utf8");
const section = (title) => new RegExp(`## ${title}.*?\n\n(.*?)\n\n`, "s").exec(prompt)?.[1] ?? "";
const quotedIn = (text) => [...text.matchAll(/'(.+?)'/g)].map(([, phrase]) => phrase);
const holds = (path, phrase) =>
  fs.existsSync(path) && fs.readFileSync(path, "utf8").toLowerCase().includes(phrase.toLowerCase());

const listed = [...section("Criteria").matchAll(/^(\d+)\. (\S+\.\w+) (.*)$/gm)];
const criteria = listed.map(([, index, path, rest]) => {
  const missing = quotedIn(rest).filter((phrase) => !holds(path, phrase));
  const reason = missing.length > 0 ? `It lacks ${missing.join(" and ")}.` : "It is there.";
  return { index: Number(index), met: missing.length === 0, evidence: [{ path, line: 1 }], reason };
});
const vetoes = listed.flatMap(([, , path]) =>
  quotedIn(section("Corrections"))
    .filter((phrase) => holds(path, phrase))
    .map((phrase) => ({ path, reason: `It says '${phrase}', against the team's correction.` })),
);
console.log(JSON.stringify({ criteria, vetoes, summary: "Scripted: it looked for the quoted phrases." }));
