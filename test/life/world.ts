// A project in which a scripted agent works through two tasks, and what can be observed of it from outside.
import { closeSync, existsSync, openSync, readdirSync, readFileSync, rmSync, watch, writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { project, script } from "../support/project.ts";

export const SECRET = "planted-4f9a1c7e2b";
/** It is in no env file, and is known only by its shape. */
export const KEY = `ghp_${"q8Zr2LmX9vKd4TnB7w".repeat(2)}`;
const WRITTEN = /user-text-\d+\./g;

/** It fails on broken work, and prints the secret then. */
const CHECK = `! grep -rqs BROKEN work || { echo "cannot use $(cat .env)"; exit 1; }\n`;

/**
 * It stops in mid-turn until it is let go. Its first try at T-002 is broken, and it quotes the secrets. In a worktree,
 * which only the bot commits, its half-done work holds them too.
 */
const AGENT = `[ "$ROUNDS_PHASE" = execute ] || exit 0
read secrets < "$HOME/secrets"; mkdir -p work
if [ -e .git/objects/info/alternates ]; then echo "half $secrets"; else echo half; fi > "work/$ROUNDS_TASK.txt"
[ -e "$HOME/free" ] || { : > "$HOME/at-work"; read go < "$HOME/go"; mkdir -p work; }
if [ $ROUNDS_TASK = T-002 ] && mkdir "$HOME/tried" 2>/dev/null; then echo BROKEN; else echo whole; fi > "work/$ROUNDS_TASK.txt"
echo "$secrets"
rounds send --type task-done --ref $ROUNDS_TASK --subject "Write $ROUNDS_TASK" --body "With $secrets"`;

export async function world({ isolate, workspace }) {
  const env = `PAY_SECRET=${SECRET}\n`;
  const files = { ".gitignore": ".env\n", ".env": env, "check.sh": CHECK, "mine.txt": "start\n" };
  const p = await project({ git: true, init: false, files });
  writeFileSync(join(p.home, "secrets"), `${SECRET} ${KEY}\n`);
  await p.ok("init", ...(workspace === "private" ? ["--private"] : []));
  p.agent("alice", script(AGENT));
  p.config({ isolate, checks: { test: "sh check.sh" }, limits: { attempts: 5 } });
  const git = (...args) => p.exec("git", args);
  if (workspace === "committed") await git("add", "-A").then(() => git("commit", "-qm", "Add the team"));
  for (const title of ["One", "Two"]) await p.ok("task", "add", title, "--assignee", "alice");
  await git("clone", "-q", ".", "../colleague");

  const [atWork, trace] = [join(p.home, "at-work"), join(p.home, "git-trace")];
  await p.exec("mkfifo", [join(p.home, "go")]);
  const go = openSync(join(p.home, "go"), "r+");
  writeFileSync(trace, "");
  let wake = () => {};
  const watcher = watch(p.home, () => wake());
  onTestFinished(() => {
    watcher.close();
    closeSync(go);
  });

  const log = [];
  let run: ReturnType<typeof p.start> | undefined;
  const heard = async (command) => {
    const result = await command;
    const line = result.command.replace(/^.*rounds\.cjs/, "rounds");
    log.push(`${line} (${result.exitCode ?? result.signal}): ${result.all}`);
    w.said.push(result.all);
    return result;
  };
  const gitCommands = () => readFileSync(trace, "utf8").split("\n").length;
  const w = {
    p,
    log,
    git,
    /** All that `rounds` has printed. */
    said: [],
    /** The promises that were broken. */
    broken: [],
    rounds: (...args) => heard(p.rounds(...args)),
    keepEnv: () => p.write(".env", env),
    isRunning: () => run !== undefined,
    startRun() {
      rmSync(atWork, { force: true });
      run = p.start(["run", "--yes"], { env: { GIT_TRACE: trace } });
      w.ended = heard(run).finally(() => {
        run = undefined;
        wake();
      });
    },
    ended: Promise.resolve(undefined),
    kill: () => run?.kill("SIGKILL") && w.ended,
    /** Waits until the agent is in mid-turn, the run has ended, or it has started so many more git commands. */
    async midTurn(commands = Number.POSITIVE_INFINITY) {
      const last = gitCommands() + commands;
      while (run && !existsSync(atWork) && gitCommands() < last) await new Promise((resolve) => (wake = resolve));
    },
    letGo(forGood = false) {
      if (forGood) writeFileSync(join(p.home, "free"), "");
      rmSync(atWork, { force: true });
      writeFileSync(go, "\n");
    },
    /** The user's texts in the files below a folder, the workspace and git's own aside. */
    textsIn: (folder = p.path) =>
      new Set(
        readdirSync(folder, { withFileTypes: true })
          .filter((entry) => entry.isFile())
          .flatMap(({ name }) => readFileSync(join(folder, name), "utf8").match(WRITTEN) ?? []),
      ),
  };
  return w;
}
