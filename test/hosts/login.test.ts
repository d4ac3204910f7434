import { once } from "node:events";
import http from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { shop } from "../support/project";
import { DUMMY_KEY, install, installed } from "./support/hosts";
import { finishedWork } from "./support/project";

const PROVIDER = `model_provider = "own"
[model_providers.own]
name = "own"
base_url = "http://127.0.0.1:9/v1"
`;

const storeKey = (box) => box.start("codex", ["login", "--with-api-key"], { input: DUMMY_KEY });
const setKey = (name) => (box) => Object.assign(box.env, { [name]: DUMMY_KEY });
const [OUT, UNKNOWN] = [["no-reviewer", "reviewer-logged-out"], ["reviewer-unchecked"]];

test.each([
  ["codex", "nothing", () => {}, OUT],
  ["codex", "a stored key", storeKey, []],
  ["codex", "only CODEX_API_KEY", setKey("CODEX_API_KEY"), UNKNOWN],
  ["codex", "its own provider", (box) => box.write({ [`${box.home}/.codex/config.toml`]: PROVIDER }), UNKNOWN],
  ["claude", "nothing", () => {}, OUT],
  ["claude", "a key", setKey("ANTHROPIC_API_KEY"), []],
  ["gemini", "nothing", () => {}, UNKNOWN],
  ["gemini", "a key", setKey("GEMINI_API_KEY"), UNKNOWN],
  ["opencode", "nothing", () => {}, [...UNKNOWN, "reviewer-suggested"]],
  ["copilot", "nothing", () => {}, [...UNKNOWN, "reviewer-suggested"]],
])("the login of %s with %s", async (name, _, prepare, kinds) => {
  const box = await shop({ claim: false, config: { reviewers: [name] } });
  box.env.CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC = "1";
  await prepare(box.link(name, installed(name)));
  const { json, output } = await box.ok("doctor", "--json");
  expect(json.findings.map(({ kind }) => kind)).toEqual(kinds);
  expect(output).not.toContain(DUMMY_KEY.slice(0, 8));
});

test("Copilot takes its stored login into a review, and only a refusal of it is a login failure", async () => {
  let status;
  const tokens = new Set();
  const github = http.createServer(({ headers }, response) => {
    tokens.add(headers.authorization?.split(" ")[1]);
    response.writeHead(status, { "content-type": "application/json" }).end('{"message":"Scripted"}');
  });
  await once(github.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => github.close().closeAllConnections());
  const url = `http://127.0.0.1:${github.address().port}`;
  const box = await finishedWork({ reviewers: ["copilot"] });
  install.copilot(box, url, { storeTokenPlaintext: true });
  const user = { host: "https://github.com", login: "test" };
  const stored = {
    lastLoggedInUser: user,
    loggedInUsers: [user],
    copilotTokens: { [`${user.host}:test`]: "gho_dummy" },
  };
  box.write({ [`${box.home}/.copilot/config.json`]: stored });
  for (const name of ["PROVIDER_BASE_URL", "PROVIDER_API_KEY", "OFFLINE"]) delete box.env[`COPILOT_${name}`];
  Object.assign(box.env, { COPILOT_DEBUG_GITHUB_API_URL: url, COPILOT_API_URL: url });
  const failureAt = async (next) => {
    status = next;
    return (await box.foreman("done", "--json")).json.passedOver[0];
  };

  expect(await failureAt(401)).toMatchObject({ why: "login", detail: expect.stringContaining("copilot login") });
  expect(tokens).toContain("gho_dummy");
  expect(await failureAt(503)).toMatchObject({ why: "down" });
});
