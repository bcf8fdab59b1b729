// A project in which a scripted agent works through three tasks, and what can be observed of it from outside.
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { project, script } from "../support/project.ts";

export const SECRET = "planted-4f9a1c7e2b";
const WRITTEN = /user-text-\d+\./g;

/** It fails on broken work, and prints the secret then. */
const CHECK = `! grep -rqs BROKEN work || { echo "cannot use $(cat .env)"; exit 1; }\n`;

/** It stops in mid-turn until it is let go. Its first try at T-002 is broken, and it quotes the secret. */
const AGENT = `[ "$ROUNDS_PHASE" = execute ] || exit 0
mkdir -p work; echo half > "work/$ROUNDS_TASK.txt"; echo $$ > "$HOME/at-work"
until [ -e "$HOME/free" ] || rm "$HOME/go" 2>/dev/null; do sleep 0.05; done; rm -f "$HOME/at-work"; mkdir -p work
if [ $ROUNDS_TASK = T-002 ] && mkdir "$HOME/tried" 2>/dev/null; then echo BROKEN; else echo whole; fi > "work/$ROUNDS_TASK.txt"
cat "$ROUNDS_WORKSPACE/../.env"
rounds send --type task-done --ref $ROUNDS_TASK --subject "Write $ROUNDS_TASK" --body "With $(cat "$ROUNDS_WORKSPACE/../.env")"`;

export async function world({ isolate, workspace }) {
  const env = `PAY_SECRET=${SECRET}\n`;
  const files = { ".gitignore": ".env\n", ".env": env, "check.sh": CHECK, "mine.txt": "start\n" };
  const p = await project({ git: true, init: false, files });
  await p.ok("init", ...(workspace === "private" ? ["--private"] : []));
  p.agent("alice", script(AGENT));
  p.config({ isolate, checks: { test: "sh check.sh" }, limits: { attempts: 5 } });
  const git = (...args) => p.exec("git", args);
  if (workspace === "committed") await git("add", "-A").then(() => git("commit", "-qm", "Add the team"));
  for (const title of ["One", "Two", "Three"]) await p.ok("task", "add", title, "--assignee", "alice");
  await git("clone", "-q", ".", "../colleague");

  const log = [];
  let run: ReturnType<typeof p.start> | undefined;
  const heard = async (child) => {
    const result = await child;
    log.push(
      `${result.command.replace(/^.*rounds\.cjs/, "rounds")} (${result.exitCode ?? result.signal}): ${result.all}`,
    );
    return result;
  };
  const atWork = join(p.home, "at-work");
  const w = {
    p,
    log,
    git,
    /** All that `rounds` has printed. */
    said: [],
    rounds: (...args) =>
      heard(p.start(args)).then((result) => {
        w.said.push(result.all);
        return result;
      }),
    keepEnv: () => p.write(".env", env),
    isRunning: () => run !== undefined,
    startRun() {
      rmSync(atWork, { force: true });
      run = p.start(["run", "--yes"]);
      w.ended = heard(run).then((result) => {
        w.said.push(result.all);
        run = undefined;
        return result;
      });
    },
    ended: Promise.resolve(undefined),
    kill: () => run?.kill("SIGKILL") && w.ended,
    /** Waits until the agent is in mid-turn, or the run has ended. */
    async midTurn() {
      while (run && !existsSync(atWork)) await sleep(20);
    },
    letGo(forGood = false) {
      rmSync(atWork, { force: true });
      writeFileSync(join(p.home, forGood ? "free" : "go"), "");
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
