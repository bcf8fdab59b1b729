// Builds what the scheduler sees: situation({ phase: 4, tasks: ["alice", "bob"], live: [{ agent: "alice", task: "T-001" }] }).
import { emptyState } from "../../../src/core/board/state.ts";
import { NO_SPEND } from "../../../src/core/protocol/outcome.ts";
import { taskId } from "../../../src/core/protocol/task.ts";

export const NOW = 1_000_000;

const PROVIDERS = { alice: "claude", bob: "codex", carol: "claude", dave: "manual" };

/** A task is its assignee, or its fields. `paused` maps providers to their resets. */
export function situation({
  phase = 1,
  round = 1,
  tasks = [],
  live = [],
  taken = [],
  asleep = [],
  paused = {},
  spent = {},
  stalled = 0,
  limits = {},
  unfolded = false,
  gating = [],
  away = [],
  ...plan
} = {}) {
  const state = { ...emptyState(), phase, round, nextTask: tasks.length + 1 };
  const members = Object.entries(PROVIDERS).map(([name, provider]) => ({ name, provider, status: "active" }));
  state.team = { ...state.team, members, checks: ["test"] };
  for (const [n, task] of tasks.entries()) {
    const id = taskId(n + 1);
    const fields = typeof task === "string" ? { assignee: task } : task;
    state.tasks.set(id, { id, title: id, priority: "medium", status: "pending", created_by: "user", ...fields });
    if (fields.status === "in-review") state.work.set(id, { report: { changed: true, passed: [] } });
  }
  for (const turn of live)
    state.turns.set(turn.agent, { kind: "execute", place: "worktree", share: { tokens: 0 }, ...turn });
  state.taken = [...taken, ...live].map((turn) => ({ kind: "execute", ...turn }));
  for (const id of asleep) state.asleep.set(id, state.tasks.get(id).assignee);
  for (const [provider, until] of Object.entries(paused))
    state.pauses.set(provider, { until, reason: { kind: "outage", detail: "busy" }, strikes: 1 });
  state.run = { scope: [], spend: { ...NO_SPEND, ...spent }, stalled };
  const worktrees = { isolate: plan.parallel > 1 ? "everyone" : "nobody", unlanded: new Set() };
  return {
    state,
    preview: state,
    unfolded,
    now: NOW,
    gating: new Set(gating),
    away: new Set(away),
    plan: {
      ...{ scope: [], parallel: 1, parallelChecks: 1, attended: false, worktrees, ...plan },
      limits: { tokens: 1000, turns: 10, stallRounds: 3, ...limits },
    },
  };
}
