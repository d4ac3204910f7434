import fs from "node:fs";
import path from "node:path";
import { inject } from "vitest";

/** A program of this package's own. A copy installed on the machine is never used. */
export function installed(name) {
  const file = path.resolve(__dirname, "../node_modules/.bin", name);
  if (!fs.existsSync(file)) throw new Error(`${name} is not installed: run these tests with \`npm run test:hosts\`.`);
  return file;
}

export const DUMMY_KEY = "dummy-key-for-loopback";

/** Each puts a real CLI on a sandbox's PATH and aims it at `url`, as its user would. `more` adds user settings. */
export const install = {
  codex(box, url, more = "") {
    box.env.CODEX_API_KEY = DUMMY_KEY;
    const toml = `openai_base_url = "${url}/v1"\ncheck_for_update_on_startup = false\nanalytics.enabled = false\n`;
    box.link("codex", installed("codex")).write({ [`${box.home}/.codex/config.toml`]: toml + more });
  },

  gemini(box, url, more = {}) {
    Object.assign(box.env, { GEMINI_API_KEY: DUMMY_KEY, GOOGLE_GEMINI_BASE_URL: url });
    box.link("gemini", installed("gemini")).write({
      [`${box.home}/.gemini/settings.json`]: {
        security: { auth: { selectedType: "gemini-api-key" } },
        privacy: { usageStatisticsEnabled: false },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        ...more,
      },
    });
  },

  claude(box, url, more = {}) {
    Object.assign(box.env, {
      ANTHROPIC_API_KEY: DUMMY_KEY,
      ANTHROPIC_BASE_URL: url,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    });
    box.link("claude", installed("claude")).write({ [`${box.home}/.claude/settings.json`]: more });
  },

  opencode(box, url, more = {}) {
    Object.assign(box.env, { LOCAL_API_KEY: DUMMY_KEY, OPENCODE_DISABLE_MODELS_FETCH: "1", npm_config_registry: url });
    const models = Object.fromEntries(["small", "repository-model", "claude-x"].map((name) => [name, {}]));
    const local = {
      npm: "@ai-sdk/openai-compatible",
      options: { baseURL: `${url}/v1`, apiKey: "{env:LOCAL_API_KEY}" },
      models,
    };
    const config = { provider: { local }, model: "local/small", autoupdate: false, ...more };
    box.link("opencode", installed("opencode")).write({ [`${box.home}/.config/opencode/opencode.json`]: config });
  },

  copilot(box, url, more = {}) {
    Object.assign(box.env, {
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_PROVIDER_API_KEY: DUMMY_KEY,
      COPILOT_MODEL: "small",
      COPILOT_OFFLINE: "true",
      // It unpacks over 200 MB, which the tests share.
      COPILOT_PKG_CACHE_HOME: path.join(inject("scratch"), "copilot"),
    });
    box.link("copilot", installed("copilot")).write({ [`${box.home}/.copilot/settings.json`]: more });
  },
};
