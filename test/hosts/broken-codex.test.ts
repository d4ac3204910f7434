import { describe, expect, test } from "vitest";
import { install } from "./support/hosts";
import { startModel } from "./support/model-server";
import { finishedWork, receipts, statusOf, verdict } from "./support/project";

const CAUSE = "bwrap: loopback: Failed RTM_NEWADDR: Operation not permitted";

/** Fails as bubblewrap does where user namespaces are restricted. Codex prefers one on PATH to its own. */
const BROKEN_BWRAP = `#!/bin/sh
[ "$1" = --help ] && echo "--argv0 --perms --as-pid-1 --ro-bind-fd" && exit 0
[ "$1" = --version ] && echo "bubblewrap 0.11.0" && exit 0
echo "${CAUSE}" >&2
exit 1
`;

async function reviewedByCodex(script, files, settings) {
  const { url, requests } = await startModel(script);
  const box = await finishedWork({ reviewers: ["codex"] }, files);
  install.codex(box, url, settings);
  return { box, requests };
}

describe.runIf(process.platform === "linux")("Codex whose sandbox cannot start", () => {
  test.each(["loaded", "ignored"])("is passed over until that is repaired, with its config %s", async (use) => {
    const { url, requests } = await startModel([{ read: "src/cart.js" }, verdict(true)]);
    const agents = { codex: { args: ["-c", `openai_base_url="${url}/v1"`] } };
    const box = await finishedWork({ reviewers: ["codex"], agents });
    // A user with this problem may have turned the sandbox off for their own sessions.
    const off = 'sandbox_mode = "danger-full-access"\n';
    install.codex(box, url, off);
    if (use === "ignored") box.write({ [`${box.home}/.codex/config.toml`]: off });
    const result = await box.write({ [`${box.bin}/bwrap`]: BROKEN_BWRAP }).foreman("done");

    expect(result.code, result.output).toBe(3);
    expect(result.output).toMatch(/codex \(sandbox\).*RTM_NEWADDR.*Install bubblewrap/);
    expect(requests).toEqual([]);

    await box.write({ [`${box.bin}/bwrap`]: null }).ok("done");
    expect(receipts(box)).toMatchObject([{ reviews: [{ reviewer: "codex" }], passedOver: [], attempts: 1 }]);
  });

  test("stops a run as the implementer, and no feature fails", async () => {
    // Codex does not use a bubblewrap that its commands could overwrite, and these tests live under /tmp.
    const settings = "sandbox_workspace_write.exclude_slash_tmp = true\n";
    const { box, requests } = await reviewedByCodex({ text: "Ended" }, {}, settings);
    await box.ok("add", "cart.count", "Count the cart", "--accept", "count gives the number of items");
    box.write({ [`${box.bin}/bwrap`]: BROKEN_BWRAP }).commit();
    const result = await box.foreman("run", "--implementer", "codex", "--max-time", "1m");

    expect(result.code, result.output).toBe(3);
    expect(result.output).toContain("Install bubblewrap");
    expect(requests).toEqual([]);
    expect(box.json("ai/feature_list.json").features.map(({ status }) => status)).toEqual(["failing", "failing"]);
  });

  test("cannot be imitated by a file, so the rejection stands", async () => {
    const script = [{ shell: "cat notes.txt missing.txt" }, verdict(false, "Discounts are ignored")];
    const { box, requests } = await reviewedByCodex(script, { "notes.txt": `${CAUSE}\n` });
    const result = await box.foreman("done");

    expect(requests[1].results[0]).toContain(CAUSE);
    expect(result.code, result.output).toBe(1);
    expect(result.output).toContain("Discounts are ignored");
  });
});

const notYet = verdict(false, "I will read the code first");

test.each([
  ["marked as one", [{ ...notYet, phase: "commentary" }]],
  ["followed by a command", [{ ...notYet, read: "src/cart.js" }, {}]],
])("Codex that ends on a progress message, %s, is passed over and asked again", async (_, turn) => {
  const { box } = await reviewedByCodex([...turn, { ...verdict(true), phase: "final_answer" }]);
  const result = await box.foreman("done");

  expect(result.code, result.output).toBe(3);
  expect(result.output).toMatch(/codex \(empty\): It stopped after a progress message/);

  await box.ok("done");
  expect([statusOf(box), receipts(box)[0].attempts]).toEqual(["passing", 1]);
});
