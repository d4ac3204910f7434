import { expect, test } from "vitest";
import { shop } from "../support/project";
import { DUMMY_KEY, installed } from "./support/hosts";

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
])("the login of %s with %s", async (name, _, prepare, kinds) => {
  const box = await shop({ claim: false, config: { reviewers: [name] } });
  box.env.CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC = "1";
  await prepare(box.link(name, installed(name)));
  const { json, output } = await box.ok("doctor", "--json");
  expect(json.findings.map(({ kind }) => kind)).toEqual(kinds);
  expect(output).not.toContain(DUMMY_KEY.slice(0, 8));
});
