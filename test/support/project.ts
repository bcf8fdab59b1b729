// A scratch project with a workspace, driven by `rounds` command lines as a user would drive it. `ok` and `rounds` run a
// command in a pooled process (see command-pool.ts). `start` starts a new one, to signal it or watch its output.
//
//   const p = await project({ agents: { alice: script('echo hi > a.txt; rounds send …') }, config: "parallel: 2" });
//   await p.ok("task", "add", "Greet", "--assignee", "alice");   // throws unless it exits with 0; gives stdout
//   const { exitCode, stdout, stderr, all } = await p.rounds("run");
//   const running = p.start(["run", "--watch"]);                  // an execa subprocess, ended with the test
//   (await p.tasks())[0].status;  p.events("turn-started");  p.messages();  p.read("a.txt");
//
// In a git project the config says `isolate: false`, unless it names `isolate` itself or `inPlace` is false.
// An agent is its front matter, with its role under `text`. With `model`, Claude Code is on the PATH and talks to it.

import { execFile } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { execa } from "execa";
import { expect, onTestFinished } from "vitest";
import { parse, stringify } from "yaml";
import { openWorkspace } from "../../src/store/workspace.ts";
import { canUsePool, ROUNDS, runInPool } from "./command-pool.ts";
import { makeOnce } from "./make-once.ts";
import { FAST_TMP, scratchFolder } from "./scratch.ts";
import { scrubbedEnv } from "./scrubbed-env.ts";

export { ROUNDS };

const runFile = promisify(execFile);

const CONFIG = "system-agents/bot/config.yaml";

/** A `command` agent that runs these shell lines. */
export const script = (lines, more = {}) => ({ provider: "command", command: lines, ...more });

/** The shell line with which a `command` agent reports its task. */
export const REPORT = 'rounds send --type task-done --ref "$ROUNDS_TASK" --subject done';

/** Waits until `condition` gives something true, and gives that. */
export async function until(condition, timeout = 60_000) {
  let value: unknown;
  const holds = async () => {
    const began = performance.now();
    value = await condition();
    // A condition that runs a command would otherwise take a whole core from the work that it waits for.
    if (!value) await sleep(Math.min(4 * (performance.now() - began), 1000));
    return value;
  };
  await expect.poll(holds, { timeout, interval: 25 }).toBeTruthy();
  return value;
}

export async function project({
  agents = {},
  config,
  files = {},
  git = false,
  init = true,
  model,
  inPlace = git,
  ...more
} = {}) {
  const maySandbox = /sandbox|codex/i.test(JSON.stringify([config, agents, more]));
  const folder = scratchFolder("rounds-", maySandbox ? tmpdir() : FAST_TMP);
  const [path, home] = [join(folder, "my project"), join(folder, "home")];
  const env = { ...scrubbedEnv(home, { model, clis: model ? ["claude"] : [], ...more }), ...more.env };
  symlinkSync(ROUNDS, join(home, "bin", "rounds"));
  mkdirSync(path);
  const started = [];
  onTestFinished(async () => {
    for (const child of started) child.kill();
    await Promise.all(started);
  });

  const endWithTest = (child) => {
    started.push(child);
    return child;
  };
  const exec = (file, args, options = {}) => {
    const how = { cwd: path, extendEnv: false, reject: false, all: true, ...options, env: { ...env, ...options.env } };
    return endWithTest(execa(file, args, options.input === undefined ? { stdin: "ignore", ...how } : how));
  };
  const succeeding = async (child) => {
    const { exitCode, command, all, stdout } = await child;
    if (exitCode !== 0) throw new Error(`${command} ended with ${exitCode}:\n${all}`);
    return stdout;
  };
  const p = {
    folder,
    path,
    home,
    env,
    exec,
    workspace: join(path, "system-agents"),
    /** A path in the local state: the lock, caches, transcripts and the backup. */
    local: (...parts) => openWorkspace(p.workspace).local(...parts),
    at: (...parts) => join(path, ...parts),
    read: (file) => readFileSync(resolve(path, file), "utf8"),
    write(file, text) {
      mkdirSync(dirname(resolve(path, file)), { recursive: true });
      writeFileSync(resolve(path, file), text);
    },
    start: (args, options = {}) => exec(process.execPath, [ROUNDS, ...args], options),
    rounds: (...args) => (canUsePool(args, env) ? endWithTest(runInPool(args, { cwd: path, env })) : p.start(args)),
    ok: (...args) => succeeding(p.rounds(...args)),
    // `execa` would cost more than most git commands do.
    async git(...args) {
      const running = runFile("git", args, { cwd: path, env, maxBuffer: 1e8 });
      running.child.stdin.end();
      return (await running).stdout.replace(/\n$/, "");
    },
    json: async (...args) => JSON.parse(await p.ok(...args, "--json")),
    tasks: async () => (await p.json("board", "--all")).tasks,
    agent(name, { text = `You are ${name}.`, ...fields } = {}) {
      const header = Object.keys(fields).length > 0 ? `---\n${stringify(fields, { lineWidth: 0 })}---\n` : "";
      p.write(`system-agents/agents/${name}/role.md`, `${header}${text}\n`);
    },
    config(settings) {
      const text = typeof settings === "string" ? settings : stringify(settings).replace(/^\{\}\n/, "");
      p.write(CONFIG, inPlace && !/^isolate:/m.test(text) ? `${text}\nisolate: false\n` : text);
    },
    /** The journal's events, or those of one kind. */
    events: (kind) =>
      p
        .read("system-agents/bot/journal.jsonl")
        .split("\n")
        .slice(0, -1)
        .flatMap((line) => JSON.parse(line).events)
        .filter((event) => !kind || event.kind === kind),
    /** The messages that `rounds` wrote, in the order of their names, each as its header with `file` and `body`. */
    messages: () =>
      readdirSync(join(p.workspace, "chatrooms"), { recursive: true })
        .filter((file) => /^[^./][^/]*\/\d[^/]*\.md$/.test(file))
        .sort((a, b) => (a.split("/")[1] < b.split("/")[1] ? -1 : 1))
        .map((file) => {
          const [, header, body] = /^---\n(.*?)\n---\n(.*)$/s.exec(p.read(`system-agents/chatrooms/${file}`));
          return { file, ...parse(header), body: body.trim() };
        }),
  };

  for (const [file, text] of Object.entries(files)) p.write(file, text);
  await makeOnce(path, JSON.stringify([git, init, files, Object.keys(env)]), async () => {
    if (git) await p.git("init", "-q", "-b", "main");
    if (init) await p.ok("init");
  });
  for (const [name, fields] of Object.entries(agents)) p.agent(name, fields);
  if (config || (init && inPlace)) p.config(config ?? p.read(CONFIG));
  if (git) {
    await p.git("add", "-A");
    await p.git("-c", "maintenance.auto=false", "commit", "-q", "--allow-empty", "-m", "Start");
  }
  return p;
}
