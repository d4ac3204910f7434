import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import { inject, onTestFinished, vi } from "vitest";
import { Sandbox } from "../../support/sandbox";
import { DUMMY_KEY } from "./hosts";

const MODULES = path.resolve(__dirname, "../openclaw/node_modules");
const NODE = path.join(MODULES, "node/bin/node");
const PROGRAM = path.join(MODULES, "openclaw/openclaw.mjs");

/** OpenClaw's tools, as moves for the scripted model. */
export const tools = {
  read: (file) => ({ tool: "read", input: { path: file } }),
  write: (file, content) => ({ tool: "write", input: { path: file, content } }),
  edit: (file, oldText, newText) => ({ tool: "edit", input: { path: file, edits: [{ oldText, newText }] } }),
  patch: (...lines) => ({
    tool: "apply_patch",
    input: { input: ["*** Begin Patch", ...lines, "*** End Patch"].join("\n") },
  }),
  // On a busy machine, a command would go to the background after the usual 10 seconds.
  exec: (command, workdir) => ({ tool: "exec", input: { command, workdir, yieldMs: 120_000 } }),
};

/** The real OpenClaw, at home in a sandbox. The sandbox's folder is the main agent's workspace. */
export class OpenClaw {
  constructor(box = new Sandbox()) {
    if (!fs.existsSync(NODE)) throw new Error("OpenClaw is not installed: run these tests with `npm run test:hosts`.");
    this.box = box.link("node", NODE).link("openclaw", PROGRAM);
    this.configFile = path.join(box.home, ".openclaw/openclaw.json");
    box.env.NODE_COMPILE_CACHE = path.join(inject("scratch"), "openclaw-compiled");
    box.write({
      [this.configFile]: {
        update: { checkOnStart: false },
        agents: { defaults: { workspace: box.dir, skipBootstrap: true } },
        // Every other plugin only costs start-up time.
        plugins: { allow: ["foreman"], slots: { memory: "none" } },
      },
    });
  }

  /** Changes openclaw.json in place, which saves starting `openclaw config set`. */
  configure(change) {
    const config = this.box.json(this.configFile);
    change(config);
    this.box.write({ [this.configFile]: config });
  }

  /** Runs `openclaw` as a step that has to succeed. */
  async run(...args) {
    const result = await this.box.start("openclaw", args);
    if (result.code !== 0) throw new Error(`openclaw ${args.join(" ")} exited ${result.code}:\n${result.output}`);
    return result;
  }

  /** One turn with no gateway, answered by `model` from `startModel`. */
  turn(model, message, sessionKey = "agent:main:main") {
    this.#aimAt(model);
    return this.run("agent", "--local", "--session-key", sessionKey, "--message", message, "--json");
  }

  /** Starts a gateway on loopback for the present test, where caches outlive a turn. Gives a way to take turns in it. */
  async serve(model) {
    const port = await freePort();
    this.#aimAt(model);
    this.configure((config) => {
      config.gateway = { mode: "local", bind: "loopback", port, auth: { mode: "token", token: DUMMY_KEY } };
      config.discovery = { mdns: { mode: "off" } };
      config.agents.defaults.heartbeat = { every: "0m" };
    });
    const gateway = this.box.start("openclaw", ["gateway", "run"], { env: { OPENCLAW_NO_RESPAWN: "1" } });
    onTestFinished(() => gateway.child.kill() && gateway);
    const isReady = () =>
      fetch(`http://127.0.0.1:${port}/readyz`).then(
        ({ ok }) => ok,
        () => false,
      );
    const hasEnded = () => gateway.child.exitCode !== null;
    await vi.waitUntil(() => hasEnded() || isReady(), { timeout: 240_000, interval: 500 });
    if (hasEnded()) throw new Error(`The gateway ended:\n${(await gateway).output}`);
    return (message, sessionKey) => this.run("agent", "--session-key", sessionKey, "--message", message, "--json");
  }

  #aimAt(model) {
    this.configure((config) => {
      const models = [{ id: "scripted", name: "Scripted", contextWindow: 200_000, maxTokens: 8192 }];
      const loopback = { api: "anthropic-messages", baseUrl: model.url, apiKey: DUMMY_KEY, models };
      config.models = { providers: { loopback } };
      config.agents.defaults.model = { primary: "loopback/scripted" };
    });
  }
}

async function freePort() {
  const server = net.createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}
