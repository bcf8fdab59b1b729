// A scratch project with a git remote, a Redis of its own on loopback, and workers that each have their own home.
//
//   const f = await farm({ agents: { alice: script(…) } });   // all that `project` gives, and:
//   const w = await f.worker("one", ["--concurrency", "2"]);   // once it is waiting for jobs; `$WORKER` is its name
//   await f.run("--parallel", "2");                            // `rounds run --queue …`
//
// Agents and tests meet in the folder `$SIGNS`: an agent runs `sign("a")` or `awaitSign("go")`, and a test `f.signed("a")`.
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { Redis } from "ioredis";
import { onTestFinished } from "vitest";
import { project, until } from "../support/project.ts";
import { scrubbedEnv } from "../support/scrubbed-env.ts";

export const sign = (name) => `touch "$SIGNS/${name}"`;
export const awaitSign = (name) => `until [ -e "$SIGNS/${name}" ]; do sleep 0.1; done`;

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Adds `said()`, all that a process has printed so far, and `says(text)`, which waits for that. */
function watched(child) {
  let output = "";
  for (const stream of [child.stdout, child.stderr])
    stream.on("data", (text) => {
      output += text;
    });
  const says = async (text) => {
    await until(() => output.includes(text) || child.exitCode !== null).catch(() => {});
    if (!output.includes(text)) throw new Error(`It did not say "${text}":\n${output}`);
  };
  return { child, said: () => output, says, kill: (signal) => child.kill(signal) };
}

export async function farm({ password, workerModel, redisArgs, lease = "30s", ...options } = {}) {
  const p = await project({ git: true, ...options });
  const [remote, signs] = [join(p.folder, "remote.git"), join(p.folder, "signs")];
  mkdirSync(signs);
  p.env.SIGNS = signs;
  await p.git("init", "-q", "--bare", remote);
  await p.git("remote", "add", "origin", remote);

  const port = await freePort();
  const listen = (await redisArgs?.(p, port)) ?? ["--port", port];
  const settings = [...listen, "--bind", "127.0.0.1", "--save", "", ...(password ? ["--requirepass", password] : [])];
  let server: ReturnType<typeof watched>;
  const clients = [];
  const children = [];
  const redis = {
    async start() {
      server = watched(p.exec("redis-server", settings.map(String), { cwd: p.folder }));
      await server.says("Ready to accept connections");
    },
    async kill() {
      server.kill("SIGKILL");
      await server.child;
    },
    client() {
      clients.push(new Redis({ host: "127.0.0.1", port, password, maxRetriesPerRequest: null }).on("error", () => {}));
      return clients.at(-1);
    },
  };
  onTestFinished(() => {
    for (const client of clients) client.disconnect();
    // A frozen process would not hear a gentler signal.
    for (const child of children) child.kill("SIGKILL");
  });
  await redis.start();

  const start = (args, more) => {
    children.push(p.start(args, more));
    return watched(children.at(-1));
  };
  const f = {
    ...p,
    port,
    remote,
    redis,
    url: `redis://${password ? `:${encodeURIComponent(password)}@` : ""}127.0.0.1:${port}`,
    startRun: (...args) => start(["run", "--queue", f.url, ...args]),
    run: (...args) => p.ok("run", "--queue", f.url, ...args),
    async worker(name, args = [], { env, claude = false } = {}) {
      const home = join(p.folder, `home of ${name}`);
      const own = scrubbedEnv(home, { model: workerModel, clis: claude ? ["claude"] : [] });
      const unset = Object.fromEntries(Object.keys(p.env).map((key) => [key, undefined]));
      const worker = start(["worker", "--queue", f.url, "--repo", remote, "--name", name, "--lease", lease, ...args], {
        cwd: home,
        env: { ...unset, ...own, SIGNS: signs, WORKER: name, ...env },
      });
      await worker.says("Waiting for jobs");
      return { ...worker, home, clone: /Its clone is (.*)/.exec(worker.said())[1] };
    },
    sign: (name) => writeFileSync(join(signs, name), ""),
    signed: (name) => until(() => existsSync(join(signs, name))),
    signs: () => readdirSync(signs),
    add: (title, assignee, ...more) => p.ok("task", "add", title, "--assignee", assignee, ...more),
    /** A file as the finished tasks have left it. */
    landed: (file) => p.git("show", `rounds/work:${file}`),
    /** The tasks that the goal's branch has landed, once for each landing. */
    landings: async () =>
      [...(await p.git("log", "--reverse", "--format=%B", "rounds/work")).matchAll(/^Rounds-Task: (\S+)/gm)].map(
        ([, id]) => id,
      ),
    ends: () => p.events("turn-ended").map(({ end }) => end),
    remoteRefs: () => p.git("ls-remote", remote),
  };
  return f;
}
