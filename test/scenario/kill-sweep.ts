// The dashboard scenario, killed at each step. Its cases are in several files, which run side by side.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { STUBBORN, team } from "../engine/team.ts";
import { ROUNDS, until } from "../support/project.ts";
import { shell } from "../support/scripted-model.ts";
import { ASK, dashboardScript, TEAM, TURNS } from "./dashboard.ts";

const KILLER = join(import.meta.dirname, "kill-after-commit.cjs");
/** More than the scenario has. The last of them kill nothing. */
const COMMITS = 24;

const agents = Object.fromEntries(Object.entries(TEAM).map(([name, role]) => [name, { ...role, allow: ["Bash"] }]));
export const upTo = (count) => Array.from({ length: count }, (_, n) => n + 1);

/** The scenario. Each file is written by a shell that leaves a stubborn grandchild behind. */
export async function dashboard(meddle = () => undefined) {
  const p = await team({
    agents,
    tasks: [],
    git: true,
    model(asked) {
      const reply = dashboardScript((file) => file)(asked);
      const writes = `${STUBBORN}; until rm "$HOME/stubborn" 2>/dev/null; do sleep 0.05; done; printf %s '${reply.content}' > ${reply.path}`;
      return meddle(p) ?? (reply.kind === "write" ? shell(writes) : reply);
    },
  });
  await p.ok(...ASK);
  return p;
}

export const loseSessions = (p) => rmSync(join(p.home, ".claude", "projects"), { recursive: true, force: true });

export async function expectSameEnd(p) {
  await until(() => p.processes().length === 0);
  await p.ok("run");
  const tasks = await p.tasks();
  expect(tasks.map(({ title, status, attempts }) => [title, status, attempts])).toEqual([
    ["Dashboard UI", "done", undefined],
    ["Stats API", "done", undefined],
  ]);
  for (const { file } of Object.values(TURNS)) if (file) expect(p.read(file[0])).toBe(file[1]);

  const messages = p.messages().filter(({ from }) => from !== "bot");
  const said = Object.values(TURNS).flatMap((turn) => [...turn.messages.map(({ subject }) => subject), turn.summary]);
  expect(messages.map(({ type, subject, body }) => (type === "turn-end" ? body : subject)).sort()).toEqual(
    [ASK.at(-1), ...said].sort(),
  );
  const folded = p.events("message-folded").map(({ file, refused }) => refused ?? file);
  expect(folded.sort()).toEqual(messages.map(({ file }) => file).sort());
  await p.ok("verify");
  expect(p.processes()).toEqual([]);
}

export function killAfterCommits(selects) {
  test.each(upTo(COMMITS).filter(selects))("killed straight after commit %i is in the journal", async (n) => {
    const p = await dashboard();
    const { signal } = await p.exec(process.execPath, ["--require", KILLER, ROUNDS, "run"], { env: { KILL_AFTER: n } });
    if (n === 1 || n === COMMITS) expect(signal).toBe(n === 1 ? "SIGKILL" : undefined);
    if (n % 2 === 0) loseSessions(p);
    await expectSameEnd(p);
  });
}
