// With SCREENSHOTS set to a folder, it leaves a picture of each view there, such as docs/guides/report.png.
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { HOUR, TimedTeam } from "../../support/heartbeat";
import { feature, listOf, shop, TOTAL_WORK } from "../../support/project";
import { Sandbox, which } from "../../support/sandbox";
import { afterANight } from "./night";

const { chromium } = createRequire(path.join(__dirname, "../vite/package.json"))("@playwright/test");
const PHONE = { viewport: { width: 360, height: 740 } };

let browser;
beforeAll(async () => {
  browser = await chromium.launch({ executablePath: which("chromium") });
});
afterAll(() => browser.close());

/** Opens a fresh report, offline. The test fails on any request, error, dialog or breach of the policy. */
async function open(box, options = {}) {
  const url = pathToFileURL((await box.ok("report", "--json")).json.file).href;
  const page = await browser.newPage({ viewport: { width: 1100, height: 800 }, offline: true, ...options });
  const upsets = [];
  page.on("request", (request) => request.url() === url || upsets.push(request.url()));
  page.on("pageerror", (error) => upsets.push(error.message));
  page.on("console", (message) => upsets.push(message.text()));
  page.on("dialog", (dialog) => upsets.push(dialog.message()) && dialog.dismiss());
  onTestFinished(async () => {
    await page.close();
    expect(upsets).toEqual([]);
  });
  await page.goto(url);
  return page;
}

async function picture(page, name, options = {}) {
  const folder = process.env.SCREENSHOTS;
  if (!folder) return;
  await page.evaluate(() => scrollTo(0, 0));
  await page.screenshot({ path: path.join(folder, `${name}.png`), fullPage: true, ...options });
}

const overhang = (page) => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
const visibleIds = (page) => page.locator(".feature:not([hidden]) > summary .id").allTextContents();
const listed = (features) => new Sandbox().write({ "ai/feature_list.json": listOf(features) });

test("the morning after a run, in light, in dark and on a phone", async () => {
  const box = await afterANight();
  const page = await open(box);
  expect(await page.locator(".need .command code").allTextContents()).toEqual([
    "foreman reopen cart.tax",
    "foreman reopen pay.card",
  ]);
  expect([await page.locator(".node").count(), await page.locator(".edge").count()]).toEqual([8, 8]);
  const { y: height } = await page.locator("#features").boundingBox();
  await picture(page, "report", { clip: { x: 0, y: 0, width: 1100, height } });

  await page.locator(".node", { hasText: "cart.discount" }).click();
  await page.locator("#graph-caption a").click();
  expect(await page.locator(".feature[open]").innerText()).toMatch(/Attempts\s+2.*cost unknown.*test: \d passed/is);

  const paper = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await paper();
  await page.emulateMedia({ colorScheme: "dark" });
  expect(await paper()).not.toBe(light);
  await picture(page, "dark");
  await page.emulateMedia({ colorScheme: "light" });
  await page.setViewportSize(PHONE.viewport);
  expect(await overhang(page)).toBe(0);
  await picture(page, "phone");
});

test("text that looks like markup stays text, with or without the policy, and a screenshot shows", async () => {
  const text = `"'></script></title><img src=x onerror=alert(1)><script>alert(2)</script><!--${"W".repeat(200)}`;
  const id = text.slice(0, 80);
  const fields = { description: text, acceptance: [text], tags: [text], notes: text, dependsOn: ["cart.total", text] };
  const box = await shop({
    features: [feature("cart.total", { acceptance: [text] }), feature(id, { ...fields, status: "blocked" })],
    checks: (project) => ({ test: `node --test && cp '${project.outside}/shot.png' "$FOREMAN_EVIDENCE/<b>.png"` }),
  });
  const blank = await browser.newPage({ viewport: { width: 480, height: 100 } });
  fs.writeFileSync(path.join(box.outside, "shot.png"), await blank.screenshot());
  await blank.close();
  const criteria = [{ index: 1, met: true, evidence: [{ path: "src/cart.js", line: 1 }], reason: text }];
  await box
    .script({ answer: { criteria, vetoes: [], summary: text } })
    .write(TOTAL_WORK)
    .ok("done");
  box.edit("ai/feature_list.json", '"A shop"', JSON.stringify(text));

  for (const bypassCSP of [false, true]) {
    const page = await open(box, { ...PHONE, bypassCSP });
    for (const summary of await page.locator(".feature > summary").all()) await summary.click();
    expect(await visibleIds(page)).toEqual([id, "cart.total"]);
    expect(await page.locator(".need.blocked .prose").textContent()).toBe(text);
    expect([await page.locator("script").count(), await page.locator("img").count()]).toEqual([2, 1]);
    await expect.poll(() => page.locator("img").evaluate((image) => image.naturalWidth)).toBe(480);
    expect(await overhang(page)).toBe(0);
  }
});

test("a team that has gone quiet, and its workstreams, with and without a backlog below", async () => {
  const box = new TimedTeam("2026-03-02T12:00:00Z");
  await box.ok("project", "new", "site");
  await box.ok("stream", "new", "site/launch", "--objective", "Go live");
  await box.ok("stream", "update", "launch", "--next", "Buy a domain", "--blocker", "No budget");
  const withRow = await open(box.setClock(box.now + 72 * HOUR));
  expect(await visibleIds(withRow)).toEqual([expect.stringMatching(/^projects\/site.*launch/i)]);

  const page = await open(box.write({ "projects/site/tick.md": null }));
  expect(await page.locator("nav a").allTextContents()).toEqual(["Needs you", "Overview", "Workstreams", "Team"]);
  expect(await page.textContent("#team")).toMatch(/Error \S+ was due/);
  await picture(page, "team");
  await page.setViewportSize(PHONE.viewport);
  expect(await overhang(page)).toBe(0);
});

test("at 2,000 features, search, filter and the graph stay usable", async () => {
  const idOf = (at) => `part${at % 20}.item${at}`;
  const features = Array.from({ length: 2000 }, (_, at) =>
    feature(idOf(at), {
      status: at % 100 === 7 ? "blocked" : at < 600 ? "passing" : "failing",
      dependsOn: at > 0 ? [idOf(Math.floor((at - 1) / 4))] : [],
    }),
  );
  const page = await open(listed(features));
  expect(await visibleIds(page)).toHaveLength(50);
  expect(await page.locator(".node").count()).toBe(15);
  await picture(page, "large", { clip: { x: 0, y: 0, width: 1100, height: 2200 } });
  await page.click("#show-more");
  expect(await visibleIds(page)).toHaveLength(250);
  await page.click('.tally [data-state="blocked"]');
  expect(await page.textContent("#matches")).toBe("20 of 2,000");
  await page.selectOption("#state", "");
  await page.fill("#search", "ITEM1999 works");
  expect(await visibleIds(page)).toEqual(["part19.item1999"]);

  await page.locator(".feature:not([hidden]) > summary").click();
  await page.getByText("Show in the graph").click();
  expect(await page.textContent(".node.chosen .id")).toBe("part19.item1999");
  await page.setViewportSize(PHONE.viewport);
  expect(await overhang(page)).toBe(0);
});

test("a chain 20,000 long that closes in a cycle is drawn a part at a time", async () => {
  const chain = Array.from({ length: 20_000 }, (_, at) => feature(`f${at}`, { dependsOn: [`f${(at || 20_000) - 1}`] }));
  const page = await open(listed(chain));
  expect(await page.textContent("#graph-caption")).toContain("the nearest 5 of 20,000");
  expect(await page.textContent(".need.error")).toContain("cycle");
});
