import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod/mini";
import { Failure } from "../../core/protocol/failure.ts";
import { oneLine } from "../../core/protocol/text/plain-text.ts";
import { ifPossible } from "../../system/files/files.ts";
import { NotInstalled, type Ran, run } from "../../system/git/run.ts";

const TIMEOUT_MS = 60_000;
/** GitHub asks for a second between requests that write, and for a minute after a rate limit that names no time. */
const WRITE_GAP_MS = 1000;
const LIMIT_WAIT_MS = 60_000;
const PAGE_SIZE = 100;
/** The exit code with which `gh` says that it has no login. */
const NO_LOGIN = 4;

/** GitHub cannot be reached now. `waitMs` is set if it is a rate limit. */
export class Unavailable extends Failure {
  constructor(
    message: string,
    readonly waitMs?: number,
  ) {
    super(message);
  }
}

/** GitHub understood the request, and will not carry it out. */
export class Refused extends Failure {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

interface Reply {
  status: number;
  headers: Headers;
  body: string;
}

/** GitHub's REST API through `gh api`, which has the user's login. Requests are made one at a time, and never retried here. */
export class GitHub {
  /** By path. A reply of 304 to a conditional request costs nothing of the rate limit. */
  private readonly cache = new Map<string, Reply>();
  private lastWrite = 0;

  /** Without `host`, it is the one that `gh` uses by default. */
  constructor(
    private readonly cwd: string,
    private readonly host?: string,
  ) {}

  async get<T>(path: string, schema: z.ZodMiniType<T>): Promise<T> {
    return parse(await this.cached(path), schema, path);
  }

  /** Every page of a list. `key` is the field that holds it, if the reply is an object. */
  async list<T>(path: string, item: z.ZodMiniType<T>, key?: string): Promise<T[]> {
    const schema = key
      ? z.pipe(
          z.looseObject({ [key]: z.array(item) }),
          z.transform((page) => page[key] as T[]),
        )
      : z.array(item);
    const all: T[] = [];
    let query: string | undefined = `${path.includes("?") ? "&" : "?"}per_page=${PAGE_SIZE}`;
    for (let page = path + query; query; page = path.replace(/\?.*/, "") + query) {
      const reply = await this.cached(page);
      const items = parse(reply, schema, page);
      all.push(...items);
      // Only the query of a link is followed, so the token goes to no other address.
      query = /<[^<>?]*(\?[^<>]*)>;\s*rel="next"/.exec(reply.headers.get("link") ?? "")?.[1];
      // A full last page keeps its ETag when a further page appears.
      if (!query && items.length >= PAGE_SIZE) this.cache.delete(page);
    }
    return all;
  }

  async write<T>(method: "POST" | "PATCH", path: string, fields: object, schema: z.ZodMiniType<T>): Promise<T> {
    await sleep(Math.max(0, this.lastWrite + WRITE_GAP_MS - Date.now()));
    const input = JSON.stringify(fields);
    const reply = await this.request(path, ["--method", method, "--input", "-"], input).finally(() => {
      this.lastWrite = Date.now();
    });
    return parse(reply, schema, path);
  }

  /** Newer versions of `gh` withhold text with colour codes unless they get an option that older ones do not know. */
  async text(path: string): Promise<string> {
    const option = "--allow-escape-sequences";
    const { stdout: help } = await run("gh", this.cwd, ["api", "--help"]);
    return (await this.request(path, help.includes(option) ? [option] : [])).body;
  }

  private async cached(path: string): Promise<Reply> {
    const kept = this.cache.get(path);
    const tag = kept?.headers.get("etag");
    const reply = await this.request(path, tag ? ["--header", `If-None-Match: ${tag}`] : []);
    if (reply.status === 304 && kept) return kept;
    this.cache.set(path, reply);
    return reply;
  }

  private async request(path: string, more: string[], input?: string): Promise<Reply> {
    const args = ["api", path, "--include", ...(this.host ? ["--hostname", this.host] : []), ...more];
    const env = {
      GH_PROMPT_DISABLED: "1",
      GH_NO_UPDATE_NOTIFIER: "1",
      NO_COLOR: "1",
      CLICOLOR_FORCE: undefined,
      GH_FORCE_TTY: undefined,
      GH_DEBUG: undefined,
    };
    const ran = await run("gh", this.cwd, args, { input, env, timeoutMs: TIMEOUT_MS }).catch((error) => {
      if (!(error instanceof NotInstalled)) throw error;
      throw new Failure(
        "GitHub is reached through its CLI, gh, which is not on the PATH. Install it, then: gh auth login",
      );
    });
    const reply = replyIn(ran);
    if (reply.status >= 400) throw failureOf(reply, path);
    if (ran.code !== 0 && reply.status !== 304)
      throw new Unavailable(`GitHub's reply was cut short: ${oneLine(ran.stderr, 300)}`);
    return reply;
  }
}

function replyIn({ code, stdout, stderr }: Ran): Reply {
  const [head = "", status, lines = ""] = /^HTTP\/\S+ (\d{3})[^\n]*\n((?:[^\r\n]+\r?\n)*)\r?\n/.exec(stdout) ?? [];
  if (!status) {
    const said = oneLine(stderr, 400);
    if (code === NO_LOGIN) throw new Failure("gh is not logged in. Log in with: gh auth login");
    // These come before any request, from the project's remotes.
    if (/placeholder|git remote/.test(said))
      throw new Failure(`gh finds no repository on GitHub for this project: ${said}`);
    throw new Unavailable(`GitHub cannot be reached: ${said}`);
  }
  const headers = new Headers();
  for (const [, name = "", value = ""] of lines.matchAll(/^([\w-]+): ([ -~]*)/gm)) headers.append(name, value);
  return { status: Number(status), headers, body: stdout.slice(head.length) };
}

function failureOf({ status, headers, body }: Reply, path: string): Failure {
  const { message = "", errors } = ifPossible(() => JSON.parse(body) as { message?: string; errors?: unknown }) ?? {};
  const details = Array.isArray(errors) ? errors.map((error) => error?.message ?? JSON.stringify(error)) : [];
  const said = oneLine([message, ...details].join(" "), 400) || `HTTP ${status}`;
  const retryAfter = Number(headers.get("retry-after")) * 1000;
  const isSpent = headers.get("x-ratelimit-remaining") === "0";
  if (status === 429 || (status === 403 && (retryAfter || isSpent || /rate limit/i.test(said)))) {
    // The reset is by GitHub's clock.
    const now = Date.parse(headers.get("date") ?? "") || Date.now();
    const untilReset = isSpent && Math.max(1000, Number(headers.get("x-ratelimit-reset")) * 1000 - now + 1000);
    return new Unavailable("GitHub's rate limit is reached.", retryAfter || untilReset || LIMIT_WAIT_MS);
  }
  if (status >= 500) return new Unavailable(`GitHub is not available (${said}).`, retryAfter || undefined);
  if (status === 401) return new Failure(`GitHub refuses gh's login (${said}). Log in again with: gh auth login`);
  return new Refused(`GitHub refuses ${path.replace(/\?.*/, "")}: ${said}.`, status);
}

function parse<T>({ body }: Reply, schema: z.ZodMiniType<T>, path: string): T {
  const { data, success } = schema.safeParse(ifPossible(() => JSON.parse(body)));
  if (success) return data;
  throw new Unavailable(`GitHub's reply to ${path} is not of the documented form.`);
}

/** How long to wait after so many failures in a row. GitHub's own time is the least. */
export const retryDelay = ({ waitMs = 0 }: Unavailable, failures: number): number =>
  Math.max(waitMs, Math.min(Math.min(waitMs || 1000, LIMIT_WAIT_MS) * 2 ** (failures - 1), 15 * 60_000));

/** Retries a read while the user waits: brief failures are retried, and a long wait is not. */
export async function withRetries<T>(read: () => Promise<T>): Promise<T> {
  for (let failures = 1; ; failures++) {
    try {
      return await read();
    } catch (error) {
      if (!(error instanceof Unavailable)) throw error;
      const delay = retryDelay(error, failures);
      if (failures > 3 || delay > 20_000)
        throw new Failure(`${error.message} Nothing was started. Try again in ${Math.ceil(delay / 60_000)} min.`);
      await sleep(delay);
    }
  }
}
