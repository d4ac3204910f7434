import { describe, expect, test } from "vitest";
import { withGitHub } from "../support/github";
import { run, unattended } from "../support/loop";
import { nodeTest, SHOP } from "../support/project";
import { which } from "../support/sandbox";

const workFor = (name) => ({
  [`src/${name}.js`]: `exports.${name} = (items) => Math.${name}(...items.map((item) => item.price));\n`,
  [`test/${name}.test.js`]: nodeTest(
    { [`finds the ${name}`]: `assert.equal(${name}([{ price: 2 }, { price: 3 }]), ${Math[name](2, 3)});` },
    `const { ${name} } = require("../src/${name}");`,
  ),
});

describe.skipIf(!which("gh") && !process.env.CI)("the real gh, against a loopback server", () => {
  async function connected(options) {
    expect(which("gh"), "gh is not installed: .ci/run installs it").toBeDefined();
    const box = await unattended(options);
    return { box, hub: await withGitHub(box, { gh: which("gh"), pageSize: 1 }) };
  }

  test("two issues become two pull requests, both merge, and the result verifies", async () => {
    const turns = { "*": [{ write: workFor("max") }] };
    const { box, hub } = await connected({ features: [], files: SHOP, checks: { test: "node --test" }, turns });
    hub.issue({ title: "Find the lowest price", body: "- [ ] min gives the lowest price" });
    hub.issue({ title: "Find the highest price", body: "- [ ] max gives the highest price" });
    await box.ok("import", "--github");
    const start = box.commit("chore: plan");
    box.git("push", "-q");

    const { id } = box.json("ai/feature_list.json").features.find(({ tags }) => tags.includes("github:1"));
    await box.ok("next", id, "--branch");
    await box.write(workFor("min")).ok("done", "--pr");
    box.git("switch", "-q", "main");
    expect((await run(box, "--pr")).code).toBe(0);
    expect(hub.pulls.map(({ body }) => body.match(/^Closes .*/gm))).toEqual([["Closes #1"], ["Closes #2"]]);

    hub.merge(3);
    hub.merge(4, { squash: true });
    box.git("pull", "-q", "--ff-only", hub.remote.dir, "main");
    await box.ok("verify", "--base", start);
    expect((await box.ok("list", "--json")).json.features).toMatchObject([{ verified: true }, { verified: true }]);
    const { entries } = (await box.ok("log", "--json")).json;
    expect(new Set(entries.filter(({ status }) => status === "passing").map(({ feature }) => feature)).size).toBe(2);
  });

  test("each failure is exit 3 with its remedy, and a request that exists already is updated", async () => {
    const { box, hub } = await connected();
    await box.ok("next", "--branch");
    box.write({ "src/a.js": "// a\n" });
    const fails = async (remedy, env = {}) => {
      const { code, json } = await box.foreman("done", "--pr", "--json", { env });
      expect([code, json.outcome, json.remedy]).toEqual([3, "passed", expect.stringContaining(remedy)]);
    };
    await fails("gh auth login", { GH_TOKEN: "" });
    await fails("gh auth login", { GH_TOKEN: "wrong" });
    hub.rateLimit();
    await fails("10 min");

    hub.intercept = (line, body) => void (line.startsWith("POST") && hub.pull({ head: body.head, body: "@README" }));
    await box.ok("done", "--pr", { env: { GH_FORCE_TTY: "80", CLICOLOR_FORCE: "1", GH_DEBUG: "api" } });
    expect(hub.pulls.map(({ body }) => body)).toEqual([expect.stringMatching(/^@README\n.*a works/s)]);

    hub.close();
    await fails("network");
    box.git("remote", "set-url", "origin", hub.remote.dir);
    await fails("GH_REPO");
  });
});
