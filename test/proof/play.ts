// Plays one change as a goal on a small real project, through the built command. The tests and the benchmark share it.
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { stringify } from "yaml";
import { installRunner, withToolchains } from "../support/runners.ts";
import { scrubbedEnv } from "../support/scrubbed-env.ts";

const ROUNDS = join(import.meta.dirname, "../../dist/rounds.cjs");

/** An edit: gives a file's new text from its old one. */
export const swap = (from, to) => (text) => {
  if (!text.includes(from)) throw new Error(`There is no ${from} in:\n${text}`);
  return text.replaceAll(from, to);
};
export const add = (more) => (text) => text + more;
export const both = (first, second) => (text) => second(first(text));
/** The file is moved here from another path. */
export const from = (path) => (_, files) => files[path];

/** `files` after edits, each a text, a function of the old text, or null to delete the file. */
const edited = (files, edits = {}) => ({
  ...files,
  ...Object.fromEntries(
    Object.entries(edits).map(([path, edit]) => [path, typeof edit === "function" ? edit(files[path], files) : edit]),
  ),
});

function write(folder, files) {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    if (text !== null) writeFileSync(join(folder, path), text);
  }
}

const role = (lines) =>
  `---\n${stringify({ provider: "command", command: lines }, { lineWidth: 0 })}---\nPlays a part.\n`;

/**
 * `project` is `{runner, command, files}`. `change` is `{before?, edits}`: how the project differs at the start, and what
 * the agent does. The agent reports `reason` as `tests_changed`. With `reviewed`, a reviewer approves whatever it is shown.
 */
export async function play(project, change, { reason, reviewed = false, inPlace = false } = {}) {
  const top = realpathSync(mkdtempSync(join(tmpdir(), "rounds-")));
  try {
    const [path, home] = [join(top, "project"), join(top, "home")];
    const env = withToolchains(scrubbedEnv(home, { clis: [] }));
    symlinkSync(ROUNDS, join(home, "bin", "rounds"));
    const run = (file, ...args) =>
      execa(file, args, { cwd: path, env, extendEnv: false, stdin: "ignore", all: true, reject: file === "git" });

    const start = edited(project.files, change.before);
    const after = edited(start, change.edits);
    const removed = Object.keys(after).filter((file) => after[file] === null);
    write(path, { ...start, ".gitignore": "node_modules\ntarget\n__pycache__\n.pytest_cache\nCargo.lock\n" });
    write(join(home, "work"), after);
    installRunner(path, project.runner);
    installRunner(join(home, "installed"), project.runner);
    await run("git", "init", "-q", "-b", "main");
    await run("rounds", "init");
    const config = {
      isolate: !inPlace,
      checks: { test: `echo run >> "$HOME/runs"; ${change.command ?? project.command}` },
      setup: `[ -e node_modules ] || [ ! -d "$HOME/installed" ] || cp -R -P "$HOME/installed/node_modules" .`,
      goal_gates: reviewed ? ["review:reviewer"] : [],
      limits: { attempts: 1 },
    };
    const report = `rounds send --type task-done --ref "$ROUNDS_TASK" --subject Done${reason ? ` --set 'tests_changed=${reason}'` : ""}`;
    write(join(path, "system-agents"), {
      "bot/config.yaml": stringify(config),
      "agents/engineer/role.md": role(
        `echo turn >> "$HOME/turns"; cp -R "$HOME/work/." .; rm -f ${removed.join(" ")}; ${report}`,
      ),
      "agents/reviewer/role.md": role(
        'rounds send --type task-review --ref "$ROUNDS_TASK" --subject Fine --set verdict=approve',
      ),
    });
    await run("git", "add", "-A");
    await run("git", "commit", "-qm", "Start");

    const { all: output } = await run("rounds", "run", "Do the work", "--to", "engineer", "--yes");
    const { task, evidence } = JSON.parse((await run("rounds", "task", "show", "T-001", "--json")).stdout);
    const count = (name) => readFileSync(join(home, name), "utf8").split("\n").length - 1;
    const changes = evidence.checks.flatMap((check) => check.changes.map(({ kind }) => kind));
    const ends = task.status === "done" ? task.proof : "sent back";
    return { ends, changes, evidence, output, turns: count("turns"), runs: count("runs") };
  } finally {
    rmSync(top, { recursive: true, force: true, maxRetries: 5 });
  }
}
