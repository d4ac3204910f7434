// A stand-in for `gh api --include`, which asks the server of github.ts. Arguments: its URL, its repository, then gh's.
const fs = require("node:fs");
const http = require("node:http");
const { parseArgs } = require("node:util");

const text = { type: "string" };
const options = { include: { type: "boolean" }, method: text, input: text, hostname: text };
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const [url, repository, verb, endpoint] = positionals;

function fail(code, message) {
  process.stderr.write(`${message}\n`);
  process.exitCode = code;
}

function show(response) {
  const headers = Object.entries(response.headers).map(([name, value]) => `${name}: ${value}\r\n`);
  if (values.include)
    process.stdout.write(`HTTP/1.1 ${response.statusCode} ${response.statusMessage}\n${headers.join("")}\r\n`);
  response.pipe(process.stdout);
  if (response.statusCode >= 300) fail(1, `gh: HTTP ${response.statusCode}`);
}

if (verb !== "api") fail(1, `The stand-in has no "${verb}".`);
else if (!process.env.GH_TOKEN) fail(4, "Log in first: gh auth login");
else {
  const headers = { authorization: `token ${process.env.GH_TOKEN}` };
  http
    .request(`${url}/${endpoint.replace("{owner}/{repo}", repository)}`, { method: values.method, headers }, show)
    .on("error", (error) => fail(1, error.message))
    .end(values.input === "-" ? fs.readFileSync(0) : undefined);
}
