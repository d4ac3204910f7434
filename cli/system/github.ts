import * as z from "zod/mini";
import { Failure } from "./errors";
import { tryGit } from "./git";
import { type JobResult, runJob } from "./process";
import { maskSecrets } from "./secrets";
import { brief } from "./text";

// GitHub's REST API, through the user's own `gh`. Foreman never sees a token. gh finds the repository from the remotes.

const DEADLINE_SECONDS = 60;
const MAX_PAGES = 100;
const GH_EXIT_NO_LOGIN = 4;
/** gh takes the first of these remotes that exists, so a fork's issues and pull requests are its upstream's. */
const PREFERRED_REMOTES = ["upstream", "github", "origin"];
/** The user's settings must not add colour, a prompt or a trace to the answer. */
const PLAIN_OUTPUT = {
  NO_COLOR: "1",
  GH_PROMPT_DISABLED: "1",
  GH_NO_UPDATE_NOTIFIER: "1",
  CLICOLOR_FORCE: undefined,
  GH_FORCE_TTY: undefined,
  GH_DEBUG: undefined,
  DEBUG: undefined,
};

export interface GitHubRequest {
  /** Below the repository: `issues/7`, or "" for the repository itself. */
  path: string;
  method?: "GET" | "POST" | "PATCH";
  query?: Record<string, string>;
  /** Sent as JSON on stdin, so gh never reads a text that starts with `@` as the name of a file. */
  body?: object;
}

/** GitHub answered with an error. A caller that expects one, such as 404 or 422, decides by `status`. */
export class GitHubError extends Failure {
  constructor(
    readonly status: number,
    message: string,
    remedy: string,
  ) {
    super("unavailable", message, remedy);
  }
}

interface Answer {
  status: number;
  headers: Map<string, string>;
  json: unknown;
}

/** One request about the repository that `cwd` is a clone of. */
export async function github<T>(cwd: string, request: GitHubRequest, schema: z.ZodMiniType<T>): Promise<T> {
  return parsed(await send(cwd, request), schema);
}

/** The items on every page of a list. */
export async function githubList<T>(cwd: string, request: GitHubRequest, item: z.ZodMiniType<T>): Promise<T[]> {
  const items: T[] = [];
  let query: Record<string, string> = { per_page: "100", ...request.query };
  for (let page = 0; page < MAX_PAGES; page++) {
    const answer = await send(cwd, { ...request, query });
    items.push(...parsed(answer, z.array(item)));
    // Only the link's query is used, so the next request goes to the same host and path.
    const next = /<[^>?]*\?([^>]*)>;\s*rel="next"/.exec(answer.headers.get("link") ?? "")?.[1];
    if (next === undefined) return items;
    query = Object.fromEntries(new URLSearchParams(next));
  }
  throw new Failure("unavailable", `GitHub has more than ${MAX_PAGES} pages of ${request.path}.`, "Ask for fewer.");
}

/** The remote that gh takes for the repository. */
export function githubRemote(cwd: string): string | undefined {
  const remotes = (tryGit(cwd, ["remote"]) ?? "").split("\n").filter(Boolean);
  return PREFERRED_REMOTES.find((name) => remotes.includes(name)) ?? remotes[0];
}

/** The host and owner in a remote's URL. `undefined` for a remote that is a folder. */
export function addressOf(cwd: string, remote: string): { host: string; owner: string } | undefined {
  const url = tryGit(cwd, ["remote", "get-url", "--", remote]) ?? "";
  const [, host, owner] =
    /^(?:[a-z+]+:\/\/)?(?:[^@/]+@)?([\w.-]+)(?::\d+\/|:\/?|\/)([\w-]+)\/[^/]+\/?$/.exec(url) ?? [];
  return host && owner && url.includes(":") ? { host, owner } : undefined;
}

async function send(cwd: string, { path, method = "GET", query = {}, body }: GitHubRequest): Promise<Answer> {
  const search = new URLSearchParams(query).toString();
  const endpoint = `repos/{owner}/{repo}${path && `/${path}`}${search && `?${search}`}`;
  const job = await runJob({
    command: [
      "gh",
      "api",
      endpoint,
      "--include",
      "--method",
      method,
      ...hostFlag(cwd),
      ...(body ? ["--input", "-"] : []),
    ],
    cwd,
    env: PLAIN_OUTPUT,
    input: body && JSON.stringify(body),
    timeoutSeconds: DEADLINE_SECONDS,
  });
  const answer = job.ended === "exited" ? answerIn(job.stdout) : undefined;
  if (answer && answer.status >= 300) throw errorFor(answer);
  if (!answer || job.exitCode !== 0) throw noAnswer(job);
  return answer;
}

/** Without this, `gh api` asks github.com about a repository on an Enterprise server. A name with no dot is an SSH alias. */
function hostFlag(cwd: string): string[] {
  const remote = process.env.GH_HOST || process.env.GH_REPO ? undefined : githubRemote(cwd);
  const host = remote && addressOf(cwd, remote)?.host;
  if (!host?.includes(".")) return [];
  return ["--hostname", /(^|\.)github\.com($|[-_])/i.test(host) ? "github.com" : host];
}

function answerIn(output: string): Answer | undefined {
  const [, status, head = "", body = ""] = /^HTTP\/\S+ (\d{3})(.*?)\r?\n\r?\n(.*)$/s.exec(output) ?? [];
  if (!status) return undefined;
  const fields = [...head.matchAll(/^([\w-]+): *(.*)$/gm)];
  const headers = new Map(fields.map(([, name = "", value = ""]) => [name.toLowerCase(), value]));
  try {
    return { status: Number(status), headers, json: JSON.parse(body) };
  } catch {
    return { status: Number(status), headers, json: undefined };
  }
}

function parsed<T>({ json }: Answer, schema: z.ZodMiniType<T>): T {
  const result = z.safeParse(schema, json);
  if (result.success) return result.data;
  throw new Failure(
    "unavailable",
    `GitHub's answer could not be read, at "${result.error.issues[0]?.path.join(".") || "its start"}".`,
    "Check that `gh api` reaches GitHub, and not a proxy's page. Then run the same command again.",
  );
}

const errorSchema = z.object({
  message: z.string(),
  errors: z.optional(z.array(z.union([z.string(), z.record(z.string(), z.unknown())]))),
});

function errorFor({ status, headers, json }: Answer): GitHubError {
  const { message = "no reason given", errors = [] } = z.safeParse(errorSchema, json).data ?? {};
  const details = errors.map((each) =>
    typeof each === "string" ? each : (each.message ?? `${each.field} is ${each.code}`),
  );
  const said = brief([message, ...details].join(": "), 300);
  const isUsedUp = headers.get("x-ratelimit-remaining") === "0";
  if (status === 429 || (status === 403 && (isUsedUp || headers.has("retry-after") || /rate limit/i.test(said)))) {
    const untilReset = isUsedUp ? Number(headers.get("x-ratelimit-reset")) - Date.now() / 1000 : 0;
    const minutes = Math.max(1, Math.ceil((Number(headers.get("retry-after")) || untilReset || 0) / 60));
    return new GitHubError(status, "GitHub's rate limit is reached.", `Run the same command again in ${minutes} min.`);
  }
  const remedy =
    status === 401
      ? "Run `gh auth login`, then the same command again."
      : status === 403 || status === 404
        ? "Check that it exists, and that the account in `gh auth status` has access to it."
        : status >= 500
          ? "Run the same command again later."
          : "Fix what GitHub reports, then run the same command again.";
  return new GitHubError(status, `GitHub answered ${status}: ${said}`, remedy);
}

function noAnswer({ ended, exitCode, stderr }: JobResult): Failure {
  const unavailable = (message: string, remedy: string): Failure =>
    new Failure("unavailable", message, `${remedy}, then run the same command again.`);
  if (ended === "missing")
    return unavailable(
      "gh, GitHub's CLI, is not on PATH.",
      "Install it from https://cli.github.com and run `gh auth login`",
    );
  if (ended === "timeout") return unavailable(`GitHub did not answer in ${DEADLINE_SECONDS} s.`, "Check the network");
  if (exitCode === GH_EXIT_NO_LOGIN) return unavailable("gh is not logged in.", "Run `gh auth login` or set GH_TOKEN");
  const said = brief(maskSecrets(stderr), 300) || `exit ${exitCode}`;
  return /placeholder|git remote|not a git repo/i.test(stderr)
    ? unavailable(`gh finds no GitHub repository here: ${said}`, "Add it as a git remote, or set GH_REPO=OWNER/NAME")
    : unavailable(`GitHub cannot be reached: ${said}`, "Check the network");
}
