import { nextGate } from "../../core/board/gates.ts";
import { describePause, pauseOf } from "../../core/board/pause.ts";
import { liveTurnOf, type State } from "../../core/board/state.ts";
import { RECRUITER } from "../../core/board/team.ts";
import { describeWait } from "../../core/board/waits.ts";
import { formatTime } from "../../core/protocol/message/file-name.ts";
import { readName } from "../../core/protocol/names.ts";
import { isPerson } from "../../core/protocol/settings/abilities.ts";
import { choicesFor, modelName } from "../../core/protocol/settings/model-choice.ts";
import type { Agenda } from "../../core/schedule/agenda.ts";
import type { Agent } from "../../store/settings.ts";
import type { Live } from "../run/live.ts";

const STUCK_AFTER_MS = 5 * 60_000;

export interface Activity {
  /** `due`: the next run gives it a turn. `waiting`: it has work that cannot start yet. */
  state: "active" | "due" | "idle" | "waiting" | "stuck" | "benched" | "retired";
  reason: string;
  task?: string;
  turn?: string;
  /** The `rounds worker` that has its turn. */
  worker?: string;
  /** What the user can do about a stuck agent. */
  next?: string;
}

/** What an agent is doing, or the reason that it is not started. */
export function activityOf(role: Agent, state: State, agenda: Agenda, live?: Live, weeklyLimit?: number): Activity {
  const { name, folder, status, provider } = role;
  if (status !== "active")
    return {
      state: status,
      reason: status === "benched" ? `wake it with: rounds agent wake ${readName(folder)}` : "it has left the team",
    };
  const turn = live && liveTurnOf(state, name);
  if (turn) {
    const { activity: latest, at = turn.startedAt, worker, queued } = live.progress[turn.id] ?? {};
    const where = worker ?? (turn.using?.via && modelName(turn.using));
    const activity = `${where ? `on ${where}: ` : ""}${latest || `${turn.kind} turn`}`;
    const about = { task: turn.task, turn: turn.id, worker };
    if (queued) return { state: "waiting", reason: activity, ...about };
    if (isPerson({ provider })) return { state: "waiting", reason: "its turn is taken by hand", ...about };
    const [preparing] = live.progress[turn.id] ? [] : live.botBusy;
    if (preparing) return { state: "waiting", reason: `the bot runs ${preparing} first`, ...about };
    if (Date.now() - at < STUCK_AFTER_MS) return { state: "active", reason: activity, ...about };
    const next = `rounds log ${turn.id}, then rounds tell ${name} "…" or rounds stop ${name}`;
    return { state: "stuck", reason: `nothing since ${formatTime(at)}: ${activity}`, next, ...about };
  }

  const owed = [...agenda.work, ...agenda.plans].find(({ agent }) => agent === name);
  const attempts = owed?.kind === "execute" ? (state.tasks.get(owed.task ?? "")?.attempts ?? 0) : 0;
  const [pause, ...others] = choicesFor(role, attempts).map((choice) =>
    pauseOf(state, choice, Date.now(), weeklyLimit),
  );
  const asleep = agenda.sleeping.find(({ assignee }) => assignee === name)?.id;
  const hold = live?.holds?.[name];
  if (hold?.kind === "stopped") return { state: "waiting", task: owed?.task, reason: "you stopped it" };
  if (hold)
    return {
      state: "stuck",
      task: owed?.task,
      reason: hold.detail,
      next: `mend that, then rounds tell ${name} "go on"`,
    };
  if (owed && pause) {
    const covered = others.includes(undefined);
    const reason = `${describePause(pause)}${covered ? ". Its fallback is next" : ""}`;
    return { state: covered ? "due" : "waiting", task: owed.task, reason };
  }
  if (owed?.kind === "plan" && (state.agents.get(name)?.failures ?? 0) >= state.team.attempts) {
    return { state: "stuck", reason: "its plan turns keep failing", next: `rounds log ${name}` };
  }
  if (owed) return { state: "due", task: owed.task, reason: owed.reason };
  if (asleep)
    return {
      state: "stuck",
      task: asleep,
      reason: `its last turn on ${asleep} made no progress`,
      next: `rounds log ${name}, then rounds tell ${name} "…"`,
    };

  const held = agenda.open.find(({ assignee }) => assignee === name);
  if (!held)
    return {
      state: "idle",
      reason: name === RECRUITER ? "wakes only when addressed" : "no task, and no mail that wakes it",
    };
  const wait = agenda.waits.of(held);
  const gate = nextGate(state, held)?.name;
  const why = wait ? describeWait(wait) : gate ? `waits for ${gate}` : `is ${held.status}`;
  return { state: "waiting", task: held.id, reason: `${held.id} ${why}` };
}
