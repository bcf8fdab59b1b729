// A mock of GitHub on loopback, for the real `gh`, with a bare repository as the project's remote.
//
// gh speaks plain HTTP to the host github.localhost, and has this server as its proxy for every scheme, so it reaches
// nothing else. Each request and reply is checked against GitHub's OpenAPI description.
import { execFileSync } from "node:child_process";
import { hash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished } from "vitest";
import { operation } from "./openapi.ts";

export const TOKEN = "dummy-token-for-the-mock";
const ACCESS = { me: "admin", maria: "write", reader: "read" };
/** Small, so that every list is paged. */
const PAGE = 2;

export async function mockGitHub(p) {
  const remote = join(p.folder, "remote.git");
  await p.git("init", "-q", "--bare", "-b", "main", remote);
  await p.git("remote", "add", "origin", remote);
  await p.git("push", "-q", "origin", "main");
  const git = (...args) => execFileSync("git", args, { cwd: remote, env: p.env, encoding: "utf8" }).trim();
  let ids = 100;
  const hub = {
    remote,
    git,
    issues: {},
    pulls: [],
    comments: [],
    lineComments: [],
    reviews: [],
    checks: [],
    /** Each as `post /repos/… 201`. */
    requests: [],
    /** May give `{status, headers, body}` to answer with instead. */
    before: (_name) => undefined,
    /** Called when a request has had its effect. If it gives true, the reply is lost. */
    after: (_name) => false,
    add(list, login, fields) {
      const item = { id: ++ids, user: { login }, ...fields };
      list.push(item);
      return item;
    },
    tip: (pull = hub.pulls[0]) => git("rev-parse", pull.head),
  };

  const url = (number, kind) => `http://github.localhost/acme/app/${kind}/${number}`;
  const shown = ({ head, base, ...pull }) => ({
    ...pull,
    head: { ref: head, sha: git("rev-parse", head) },
    base: { ref: base },
  });
  const listed = ({ merged: _m, mergeable: _a, ...pull }) => shown(pull);
  const pull = (number) => hub.pulls.find((one) => one.number === Number(number));
  const comment = ({ on: _, ...fields }) => fields;
  const missing = [404, { message: "Not Found" }];
  const routes = {
    "get ": () => [200, { full_name: "acme/app" }],
    "get /collaborators/{username}/permission": ([name]) =>
      ACCESS[name] ? [200, { permission: ACCESS[name] }] : missing,
    "get /issues/{issue_number}": ([n]) =>
      hub.issues[n] ? [200, { number: Number(n), html_url: url(n, "issues"), ...hub.issues[n] }] : missing,
    "get /issues/{issue_number}/comments": ([n]) => [
      200,
      hub.comments.filter(({ on }) => on === Number(n)).map(comment),
    ],
    "post /issues/{issue_number}/comments": ([n], body) => [
      201,
      comment(hub.add(hub.comments, "me", { on: Number(n), ...body })),
    ],
    "get /pulls": (_, __, query) => [
      200,
      hub.pulls.filter(({ head }) => `acme:${head}` === query.get("head")).map(listed),
    ],
    "post /pulls"(_, body) {
      if (hub.pulls.some(({ head }) => head === body.head)) return [422, { message: "A pull request already exists" }];
      const number = 50 + hub.pulls.length;
      return [201, shown(hub.add(hub.pulls, "me", { ...body, number, state: "open", html_url: url(number, "pull") }))];
    },
    "get /pulls/{pull_number}": ([n]) => [200, shown(pull(n))],
    "patch /pulls/{pull_number}": ([n], body) => [200, shown(Object.assign(pull(n), body))],
    "get /pulls/{pull_number}/reviews": () => [200, hub.reviews],
    "get /pulls/{pull_number}/comments": () => [200, hub.lineComments],
    "post /pulls/{pull_number}/comments/{comment_id}/replies": ([, id], body) => [
      201,
      hub.add(hub.lineComments, "me", { ...body, in_reply_to_id: Number(id) }),
    ],
    "get /commits/{ref}/check-runs": ([sha]) => [
      200,
      { check_runs: hub.checks.filter(({ head_sha }) => head_sha === sha).map(({ log: _l, user: _u, ...run }) => run) },
    ],
    "get /commits/{ref}/status": () => [200, { statuses: [] }],
    "get /actions/jobs/{job_id}/logs": ([id]) => [302, undefined, { location: `http://logs.github.localhost/${id}` }],
  };

  function answer(request, body) {
    const { host, pathname, searchParams: query } = new URL(request.url);
    if (host === "logs.github.localhost")
      return {
        status: 200,
        headers: { "content-type": "text/plain" },
        body: hub.checks.find(({ id }) => `/${id}` === pathname).log,
      };
    expect(host).toBe("api.github.localhost");
    if (request.headers.authorization !== `token ${TOKEN}`)
      return { status: 401, body: '{"message": "Bad credentials"}' };
    for (const [route, handle] of Object.entries(routes)) {
      const [method, path] = route.split(" ");
      const match = new RegExp(`^/repos/acme/app${path.replaceAll(/\{\w+\}/g, "([^/]+)")}$`).exec(pathname);
      if (!match || method !== request.method.toLowerCase()) continue;
      const instead = hub.before(route);
      if (instead) return { route, ...instead, body: JSON.stringify(instead.body ?? {}) };
      const documented = operation(`${method} /repos/{owner}/{repo}${path}`);
      const sent = body ? JSON.parse(body) : undefined;
      documented.checkRequest(query, sent);
      const [status, found, headers = {}] = handle(match.slice(1), sent, query);
      const page = Number(query.get("page") ?? 1);
      query.set("page", String(page + 1));
      if (found?.length > page * PAGE)
        headers.link = `<http://${host}/repositories/1${pathname.slice(15)}?${query}>; rel="next"`;
      const reply = JSON.stringify(
        documented.reply(status, Array.isArray(found) ? found.slice((page - 1) * PAGE, page * PAGE) : found),
      );
      if (method === "get" && status === 200) headers.etag = `W/"${hash("sha1", reply + headers.link)}"`;
      const isSame = headers.etag && headers.etag === request.headers["if-none-match"];
      return { route, status: isSame ? 304 : status, headers, body: isSame ? undefined : reply };
    }
    throw new Error(`No route for ${request.method} ${request.url}`);
  }

  const faults = [];
  const server = createServer(async (request, response) => {
    try {
      const { route, status, headers, body } = answer(request, await text(request));
      hub.requests.push(`${route} ${status}`);
      if (hub.after(route)) response.destroy();
      else response.writeHead(status, { "content-type": "application/json; charset=utf-8", ...headers }).end(body);
    } catch (error) {
      faults.push(String(error));
      response.writeHead(400).end(JSON.stringify({ message: String(error) }));
    }
  }).on("connect", (request, socket) => {
    faults.push(`gh tried to reach ${request.url}`);
    socket.destroy();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close().closeAllConnections();
    expect(faults).toEqual([]);
  });
  const proxy = `http://127.0.0.1:${server.address().port}`;
  Object.assign(p.env, {
    GH_HOST: "github.localhost",
    GH_REPO: "acme/app",
    GH_TOKEN: TOKEN,
    GH_TELEMETRY: "false",
    HTTP_PROXY: proxy,
    HTTPS_PROXY: proxy,
  });
  return hub;
}
