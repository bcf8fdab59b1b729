// Helpers for tests of gates and worktrees. Their `command` agents keep notes in the home folder, outside any task's change.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { REPORT, script, until } from "../support/project.ts";

/** An agent that keeps each briefing, runs `lines` in its execute turns, and reports. */
export const author = (lines, more = {}) =>
  script(`cat >> "$HOME/briefings-$ROUNDS_AGENT"\n[ "$ROUNDS_PHASE" = execute ] || exit 0\n${lines}\n${REPORT}`, more);

/** Alice reports T-001 in a hand-written file, which does not carry her turn's id. */
export const REPORT_BY_FILE = `printf -- '---\\nfrom: alice\\ntype: task-done\\nref: T-001\\nsubject: Done\\n---\\n' > "$ROUNDS_WORKSPACE/chatrooms/general/$ROUNDS_TURN.md"`;

/** Adds a file named after the task. */
export const ADD_FILE = 'echo "$ROUNDS_AGENT" > "$ROUNDS_TASK.txt"';

/** The shell's test for the first time that it gets here in this task. */
export const FIRST_TIME = 'mkdir "$HOME/seen-$ROUNDS_TASK" 2>/dev/null';

/** Says that it got here, and waits to be let go. */
export const pauseAt = (name) => `touch "$HOME/${name}"; until [ -e "$HOME/${name}.go" ]; do sleep 0.05; done`;

/** Waits until a process has paused, and gives the function that lets it go. */
export async function paused(p, name) {
  await until(() => existsSync(join(p.home, name)));
  return () => writeFileSync(join(p.home, `${name}.go`), "");
}

export const noted = (p, name) => (existsSync(join(p.home, name)) ? readFileSync(join(p.home, name), "utf8") : "");

export const briefings = (p, agent) => noted(p, `briefings-${agent}`).split(/^(?=# Round )/m);

export const add = (p, title, assignee, ...flags) => p.ok("task", "add", title, "--assignee", assignee, ...flags);

export const statuses = async (p) => (await p.tasks()).map(({ status }) => status);

export const verdicts = (p) => p.events("gate-judged").map(({ id, gate, verdict }) => `${id} ${gate} ${verdict}`);

export const filesOn = async (p, branch) => (await p.git("diff", "--name-only", `main...${branch}`)).split("\n");

export const ownBranches = (p) => p.git("for-each-ref", "--format=%(refname:short)", "refs/heads/rounds");

/** What the user would notice changing in their checkout, the workspace aside. */
export const checkout = (p) =>
  Promise.all([
    p.git("rev-parse", "HEAD"),
    p.git("status", "-sb", "--", ":!system-agents"),
    p.git("diff", "--", ":!system-agents"),
    p.git("diff", "--cached"),
  ]);

/** Puts a shell script first on the project's PATH. */
export const fakeProgram = (p, name, lines) =>
  writeFileSync(join(p.home, "bin", name), `#!/bin/sh\n${lines}\n`, { mode: 0o755 });

export const hook = (p, name, lines) =>
  writeFileSync(p.at(".git/hooks", name), `#!/bin/sh\n${lines}\n`, { mode: 0o755 });
