import { readFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project, ROUNDS } from "../support/project.ts";
import { dashboard } from "./dashboard.ts";

/** `fetch` will not send a Host or an Origin of our choosing. */
const statusOf = (url, { body, headers = {} } = {}) =>
  new Promise((resolve, reject) =>
    request(url, { method: body ? "POST" : "GET", headers }, (response) => resolve(response.destroy().statusCode))
      .on("error", reject)
      .end(body),
  );

const ADD = JSON.stringify({ title: "Let in", fields: {} });
const READS = ["", "changes", "attachment", "api/status", "api/board", "api/rooms"];

test("without the token, or from another origin or host name, nothing is read or changed", async () => {
  const p = await project();
  const { url, at } = await dashboard(p);
  const { hostname, port, origin, searchParams } = new URL(url);
  const token = searchParams.get("token");
  expect(hostname).toBe("127.0.0.1");

  const tries = [
    [401, (path) => `${origin}/${path}`],
    [401, (path) => at(path).replace(token, "0".repeat(token.length))],
    [401, (path) => at(path).replace(token, token.slice(1))],
    [401, (path) => `${origin}/${path}?token=&ticket=`],
    [403, at, { host: `example.com:${port}` }],
    [403, at, { host: `localhost.example.com:${port}`, origin: `http://localhost.example.com:${port}` }],
    [403, at, { origin: "https://example.com" }],
    [403, at, { origin: "http://127.0.0.1:1" }],
    [403, at, { origin: "null" }],
    [403, at, { "sec-fetch-site": "same-site", "sec-fetch-dest": "image" }],
  ];
  for (const [status, address, headers] of tries) {
    for (const path of READS) expect(await statusOf(address(path), { headers }), address(path)).toBe(status);
    expect(await statusOf(address("api/addTask"), { headers, body: ADD })).toBe(status);
  }
  expect(await statusOf(at("api/addTask", { title: "By a link" }))).toBe(404);
  expect(p.messages()).toEqual([]);

  expect(await statusOf(url, { headers: { "sec-fetch-site": "cross-site", "sec-fetch-dest": "document" } })).toBe(200);
  expect(await statusOf(url, { headers: { host: `localhost:${port}` } })).toBe(200);
  expect(await statusOf(at("api/addTask"), { headers: { origin }, body: ADD })).toBe(200);
  expect(await p.tasks()).toMatchObject([{ title: "Let in" }]);
});

test("each start has its own token, and the page's policy allows only its own script", async () => {
  const p = await project();
  const [one, other] = await Promise.all([dashboard(p), dashboard(p)]);
  expect(new URL(one.url).search).not.toBe(new URL(other.url).search);
  const policy = (await fetch(one.url)).headers.get("content-security-policy");
  expect(policy).toMatch(/^default-src 'none'; script-src 'sha256-[^' ]+';/);
  expect(policy).not.toContain("unsafe");
});

test("a port that is taken or no port at all, a missing workspace and an agent's turn each get a plain error", async () => {
  const p = await project();
  const { port } = new URL((await dashboard(p)).url);
  expect(await p.rounds("ui", "--port", port)).toMatchObject({
    exitCode: 1,
    stderr: `Port ${port} is in use. Name another, or leave out --port to get a free one.`,
  });
  for (const given of ["http", "70000", "-1", "80.5"]) expect((await p.rounds("ui", "--port", given)).exitCode).toBe(2);
  expect((await p.start(["ui"], { cwd: p.home })).stderr).toMatch(/no workspace here.*rounds init.*rounds ui/s);
  const inTurn = await p.start(["ui"], { env: { ROUNDS_AGENT: "alice", ROUNDS_TURN: "1-alice-00000000" } });
  expect(inTurn).toMatchObject({ exitCode: 1, stdout: "", stderr: expect.stringContaining("Only the user can") });
});

test("the server and its page are in no bundle that other commands load", () => {
  const holdsServer = (name) => readFileSync(join(ROUNDS, "..", name), "utf8").includes("Content-Security-Policy");
  expect(["web.cjs", "main.cjs", "rounds.cjs"].filter(holdsServer)).toEqual(["web.cjs"]);
});
