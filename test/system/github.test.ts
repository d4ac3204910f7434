import { afterEach, expect, test, vi } from "vitest";
import * as z from "zod/mini";
import { addressOf, github, githubList } from "../../cli/system/github";
import { withGitHub } from "../support/github";
import { Sandbox } from "../support/sandbox";

afterEach(() => vi.unstubAllEnvs());

async function connected() {
  const box = new Sandbox();
  box.git("init", "-q");
  box.commit();
  const hub = await withGitHub(box, { pageSize: 2 });
  for (const [name, value] of Object.entries(box.env)) vi.stubEnv(name, value);
  return { box, hub };
}

test("every page of a list is read, and a text is sent as it is", async () => {
  const { box, hub } = await connected();
  for (const title of "abcde") hub.issue({ title, labels: title === "c" ? [] : ["ready & able"] });
  hub.issue({ title: "f", labels: ["ready & able"] });
  const request = { path: "issues", query: { labels: "ready & able", direction: "asc" } };
  const issues = await githubList(box.dir, request, z.object({ title: z.string() }));
  expect([issues.map(({ title }) => title).join(""), hub.requests.length]).toEqual(["abdef", 3]);

  const body = "@README.md\r\n\r\n{owner} 中文";
  await github(box.dir, { path: "issues/1", method: "PATCH", body: { body } }, z.object({}));
  expect(hub.items[0].body).toBe(body);
});

test("each way to fail names its remedy", async () => {
  const { box, hub } = await connected();
  const fails = (remedy, path = "") =>
    expect(github(box.dir, { path }, z.object({ full_name: z.string() }))).rejects.toMatchObject({
      kind: "unavailable",
      remedy: expect.stringMatching(remedy),
    });
  await fails(/has access/, "issues/9");
  hub.rateLimit();
  await fails(/again in 10 min/);
  hub.intercept = () => [429, { message: "Slow down" }, { "retry-after": 120 }];
  await fails(/again in 2 min/);
  hub.intercept = () => [200, "<html>"];
  await fails(/proxy/);
  for (const token of ["wrong", ""]) {
    vi.stubEnv("GH_TOKEN", token);
    await fails(/gh auth login/);
  }
  vi.stubEnv("GH_TOKEN", "dummy");
  hub.close();
  await fails(/network/);
  box.write({ "../bin/gh": null });
  await fails(/Install it/);
});

test("a remote's host and owner are read from each form of URL", () => {
  const box = new Sandbox();
  box.git("init", "-q");
  const read = (url) => {
    box.git("config", "remote.origin.url", url);
    return addressOf(box.dir, "origin");
  };
  const hosts = [
    "https://git.example/",
    "https://x:y@git.example:8443/",
    "git@git.example:",
    "ssh://git@git.example:22/",
  ];
  for (const url of hosts.flatMap((host) => [`${host}me/shop.git`, `${host}me/shop/`]))
    expect(read(url), url).toEqual({ host: "git.example", owner: "me" });
  for (const folder of ["/srv/me/shop.git", "../me/shop", "file:///me/shop"]) expect(read(folder)).toBeUndefined();
});
