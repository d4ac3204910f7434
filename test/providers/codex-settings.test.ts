import { expect, test } from "vitest";
import { userSettings } from "../../cli/providers/codex-settings";
import { Sandbox } from "../support/sandbox";

function under(toml) {
  const box = new Sandbox().write({ "config.toml": toml });
  return userSettings({ CODEX_HOME: box.dir }, "/copy");
}

test.each([
  null,
  '# model_provider = "acme"\n',
  '[mcp_servers.docs]\ncommand = "docs"\nprofile = "x"\n',
  'developer_instructions = """\nmodel_provider = "acme"\n"""\n',
])("%j is ignored", (toml) => {
  expect(under(toml)).toEqual({ args: ["--ignore-user-config"], isLoaded: false });
});

test("a config that cannot be read is ignored", () => {
  const box = new Sandbox().write({ "config.toml/inside": "" });
  expect(userSettings({ CODEX_HOME: box.dir }, "/copy").args).toEqual(["--ignore-user-config"]);
});

test("the user's model and reasoning effort outlive their ignored config", () => {
  expect(under("model = 'big' # best\nmodel_reasoning_effort = 'high'\n[tui]\nmodel = \"other\"\n")).toEqual({
    args: ["--ignore-user-config", "-c", 'model_reasoning_effort="high"'],
    isLoaded: false,
    model: "big",
  });
});

test.each([
  'model_provider = "acme"\n',
  '\ufeff"openai_base_url"="http://127.0.0.1"\r\n',
  '[model_providers.acme]\r\nname = "Acme"\r\n',
  'cli_auth_credentials_store = "keyring"\n',
])("%j is needed to reach the model", (toml) => {
  expect(under(toml).args).not.toContain("--ignore-user-config");
});

test("where it is loaded, each server is turned off, however it is spelt, and no value is copied", () => {
  const { args } = under(`model_provider = "acme"
[mcp_servers.plain]
command = "b"
[mcp_servers.plain.env]
TOKEN = "private"
[ mcp_servers . "with.dot" ] # note
command = "c"
[mcp_servers]
dotted.command = "a"
inline = { command = "d" }
`);
  const off = ["plain", "with.dot", "dotted", "inline"].map((name) => `"${name}"={enabled=false}`);
  expect(args).toContain(`mcp_servers={${off.join(",")}}`);
  expect(args.join(" ")).not.toContain("private");
});

test("servers in an inline table are turned off too", () => {
  const { args } = under('profile = "work"\nmcp_servers = { docs = { command = "a" } }\n');
  expect(args).toContain('mcp_servers={"docs"={enabled=false}}');
});

test("a config that is not TOML is an error, since it may name the user's own server", () => {
  expect(() => under('model_provider = "acme"\n[broken\n')).toThrow(/config.toml is not valid TOML.* line 2/);
});
