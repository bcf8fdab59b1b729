import type { NamedPause } from "../board/pause.ts";
import { liveTurns, type State } from "../board/state.ts";
import { memberOf } from "../board/team.ts";
import type { Turn } from "../board/turn.ts";
import { isPerson } from "../protocol/settings/abilities.ts";
import { chooseModel } from "./paused.ts";
import { placeOf } from "./place.ts";
import type { DueTurn, Situation } from "./situation.ts";

const EXECUTE_TURNS_A_ROUND = 3;

/** What keeps an agent from any turn for now. */
export type Absence =
  | { kind: "away" }
  | { kind: "manual" }
  | { kind: "failing"; failures: number }
  | { kind: "paused"; pauses: NamedPause[] };

/** The turns that the run waits for: its own, and those of people while someone is there to take them. */
export const awaitedTurns = ({ state, plan }: Situation): Turn[] =>
  liveTurns(state).filter(({ byHand, agent }) => !byHand || (plan.attended && isPerson(memberOf(state.team, agent))));

export function absenceOf(situation: Situation, turn: DueTurn): Absence | undefined {
  const { preview, plan, away } = situation;
  const { agent, kind } = turn;
  const failures = preview.agents.get(agent)?.failures ?? 0;
  if (away.has(agent)) return { kind: "away" };
  if (isPerson(memberOf(preview.team, agent)) && !plan.attended) return { kind: "manual" };
  if (kind === "plan" && failures >= preview.team.attempts) return { kind: "failing", failures };
  const { pauses } = chooseModel(situation, turn);
  return pauses.length > 0 ? { kind: "paused", pauses } : undefined;
}

/** Leaves out the turns that this phase has had, by the engine or by hand. */
export function notTaken({ taken }: State, owed: DueTurn[]): DueTurn[] {
  return owed.filter(({ agent, kind, task }) => {
    const own = taken.filter((turn) => turn.agent === agent);
    if (own.some((turn) => turn.task === task || turn.task === undefined)) return false;
    return kind !== "execute" || own.filter((turn) => turn.kind === "execute").length < EXECUTE_TURNS_A_ROUND;
  });
}

/** Returns a test of whether a turn or gate would collide with one that is live. */
export function collisions(situation: Situation): (job: { agent?: string; task?: string }) => boolean {
  const { state, preview, plan, gating } = situation;
  const live = liveTurns(state);
  const inPlace = (task: string): boolean => placeOf(preview, task, plan) === "in-place";
  const working = [...awaitedTurns(situation), ...live.filter(({ byHand }) => byHand === "session")];
  const projectInUse = working.some((turn) => turn.task && turn.place === "in-place") || [...gating].some(inPlace);
  return ({ agent, task }) =>
    live.some((turn) => turn.agent === agent || (task && turn.task === task)) ||
    (task !== undefined && (gating.has(task) || (projectInUse && inPlace(task))));
}
