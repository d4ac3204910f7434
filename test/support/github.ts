import { once } from "node:events";
import http from "node:http";
import path from "node:path";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { withRemote } from "./remote";

const OWNER = "acme";
export const REPOSITORY = `${OWNER}/shop`;
const SITE = `http://github.localhost/${REPOSITORY}`;
const TOKEN = "dummy";
const NOT_FOUND = [404, { message: "Not Found" }];

/**
 * Gives a committed project an `origin` on a loopback server with GitHub's documented REST shapes, and puts a stand-in
 * `gh` on its PATH. With `gh`, the path of the real program, that is used. The server ends with the test.
 */
export async function withGitHub(box, { gh, pageSize = 100 } = {}) {
  const hub = new FakeGitHub(withRemote(box).remote, pageSize);
  await once(hub.server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => hub.close());
  const url = `http://127.0.0.1:${hub.server.address().port}`;
  box.env.GH_TOKEN = TOKEN;
  if (gh) {
    // gh uses plain HTTP for this one host name, so the server can act as its proxy.
    Object.assign(box.env, { GH_HOST: "github.localhost", HTTP_PROXY: url, GH_TELEMETRY: "false" });
    box.link("gh", gh).git("remote", "set-url", "origin", `${SITE}.git`);
    box.git("remote", "set-url", "--push", "origin", hub.remote.dir);
  } else {
    const program = path.join(__dirname, "stand-in-gh.cjs");
    box.write({ [path.join(box.bin, "gh")]: `#!/bin/sh\nexec node '${program}' ${url} ${REPOSITORY} "$@"\n` });
  }
  return hub;
}

class FakeGitHub {
  /** Issues and pull requests, which share their numbers. Tests may edit them. */
  items = [];
  /** Each request so far, as "METHOD path?query". */
  requests = [];
  /** Other owners' bare repositories, by owner. */
  forks = {};
  /** A function that sees each request first. It may return `[status, body, headers]` as the answer. */
  intercept = () => undefined;

  constructor(remote, pageSize) {
    Object.assign(this, { remote, pageSize });
    this.server = http.createServer(async (request, response) => {
      const url = new URL(request.url, "http://api.github.localhost");
      const body = request.method === "GET" ? undefined : await json(request);
      const line = `${request.method} ${url.pathname}${url.search}`;
      this.requests.push(line);
      const [status, answer, headers] =
        request.headers.authorization === `token ${TOKEN}`
          ? (this.intercept(line, body) ?? this.answer(request.method, url, body))
          : [401, { message: "Bad credentials" }];
      response.writeHead(status, { "content-type": "application/json; charset=utf-8", ...headers });
      response.end(JSON.stringify(answer));
    });
  }

  get pulls() {
    return this.items.filter((item) => item.pull_request);
  }

  /** Adds an issue, and returns it. `labels` are names. */
  issue({ labels = [], ...fields }) {
    const number = this.items.length + 1;
    const defaults = { number, title: "", body: null, state: "open", state_reason: null, user: { login: "reporter" } };
    const issue = { ...defaults, html_url: `${SITE}/issues/${number}`, labels: labels.map((name) => ({ name })) };
    this.items.push(Object.assign(issue, fields));
    return issue;
  }

  /** Adds a pull request, and returns it. The list of issues has it too, with a `pull_request` key. */
  pull({ head = "topic", base = "main", ...fields }) {
    const label = head.includes(":") ? head : `${OWNER}:${head}`;
    const html_url = `${SITE}/pull/${this.items.length + 1}`;
    const sides = { head: { label, ref: label.split(":")[1], sha: this.tipOf(label) }, base: { ref: base } };
    return this.issue({ html_url, pull_request: { html_url }, merged_at: null, closed_at: null, ...sides, ...fields });
  }

  /** From now on, requests that match get the 403 of a rate limit that ends in ten minutes. */
  rateLimit(pattern = /./) {
    const headers = { "x-ratelimit-remaining": "0", "x-ratelimit-reset": Math.floor(Date.now() / 1000) + 600 };
    this.intercept = (line) =>
      pattern.test(line) ? [403, { message: "API rate limit exceeded" }, headers] : undefined;
  }

  /**
   * Merges a pull request, and closes the issues that it names. Throws on a conflict. Like GitHub, it ignores
   * `merge=union`, because a bare repository has no .gitattributes checked out.
   */
  merge(number, { squash = false } = {}) {
    const pull = this.items[number - 1];
    const [base, head] = [`refs/heads/${pull.base.ref}`, this.tipOf(pull.head.label)];
    const tree = this.remote.git("-c", "attr.tree=", "merge-tree", "--write-tree", base, head);
    const parents = ["-p", base, ...(squash ? [] : ["-p", head])];
    const commit = this.remote.git("commit-tree", ...parents, "-m", `${pull.title} (#${number})`, tree);
    this.remote.git("update-ref", base, commit);
    const now = new Date().toISOString();
    Object.assign(pull, { state: "closed", merged_at: now, closed_at: now, head: { ...pull.head, sha: head } });
    for (const [, closed] of (pull.body ?? "").matchAll(/\bcloses #(\d+)/gi))
      Object.assign(this.items[closed - 1], { state: "closed", state_reason: "completed" });
  }

  /** After this, there is "no network". */
  close() {
    this.server.close().closeAllConnections();
  }

  answer(method, url, body) {
    const [, isOurs, kind, number] =
      new RegExp(`^(/repos/${REPOSITORY})(?:/(issues|pulls)(?:/(\\d+))?)?$`).exec(url.pathname) ?? [];
    if (!isOurs) return NOT_FOUND;
    for (const { head } of this.pulls.filter(({ state }) => state === "open")) head.sha = this.tipOf(head.label);
    if (!kind) return [200, { full_name: REPOSITORY, owner: { login: OWNER }, html_url: SITE, default_branch: "main" }];
    const items = kind === "pulls" ? this.pulls : this.items;
    if (!number) return method === "POST" && kind === "pulls" ? this.open(body) : this.list(items, url);
    const item = items.find((each) => each.number === Number(number));
    return item ? (tooLong(body) ?? [200, Object.assign(item, body)]) : NOT_FOUND;
  }

  list(items, url) {
    const { state = "open", labels, head, direction, page = 1, per_page = 30 } = Object.fromEntries(url.searchParams);
    const found = items
      .filter((item) => [item.state, "all"].includes(state) && (!head || item.head?.label === head))
      .filter((item) => !labels || labels.split(",").every((label) => item.labels.some(({ name }) => name === label)));
    if (direction !== "asc") found.reverse();
    const size = Math.min(per_page, this.pageSize);
    const link = (to, rel) => {
      const query = new URLSearchParams({ ...Object.fromEntries(url.searchParams), page: to });
      return `<${url.origin}/repositories/1/${path.basename(url.pathname)}?${query}>; rel="${rel}"`;
    };
    const last = Math.ceil(found.length / size);
    const links = [page > 1 && link(page - 1, "prev"), page < last && [link(+page + 1, "next"), link(last, "last")]];
    const header = links.flat().filter(Boolean).join(", ");
    return [200, found.slice((page - 1) * size, page * size), header ? { link: header } : {}];
  }

  open(fields) {
    const label = fields.head.includes(":") ? fields.head : `${OWNER}:${fields.head}`;
    const [head, base] = [this.tipOf(label), this.tipOf(`${OWNER}:${fields.base}`)];
    if (!head || !base) return invalid({ field: head ? "base" : "head", code: "invalid" });
    if (!fields.title) return invalid({ field: "title", code: "missing_field" });
    if (this.pulls.some((pull) => pull.state === "open" && pull.head.label === label && pull.base.ref === fields.base))
      return invalid({ code: "custom", message: `A pull request already exists for ${label}.` });
    if (!this.remote.git("rev-list", `${base}..${head}`))
      return invalid({ code: "custom", message: `No commits between ${fields.base} and ${fields.head}` });
    return tooLong(fields) ?? [201, this.pull(fields)];
  }

  /** The commit of `owner:branch`, or "". A fork's branch is fetched first. */
  tipOf(label) {
    const [owner, branch] = label.split(":");
    if (this.forks[owner]) this.remote.git("fetch", "-q", this.forks[owner], `+refs/heads/*:refs/forks/${owner}/*`);
    const ref = owner === OWNER ? `refs/heads/${branch}` : `refs/forks/${owner}/${branch}`;
    return this.remote.git("for-each-ref", "--format=%(objectname)", ref);
  }
}

function tooLong({ title = "", body = "" } = {}) {
  const field = title.length > 256 ? "title" : body.length > 65536 ? "body" : undefined;
  return field && invalid({ field, code: "custom", message: `${field} is too long` });
}

function invalid(error) {
  return [422, { message: "Validation Failed", errors: [{ resource: "PullRequest", ...error }] }];
}
