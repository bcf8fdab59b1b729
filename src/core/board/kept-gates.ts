import { USER } from "../protocol/message/message.ts";
import { alert, type Event } from "./event.ts";
import { isGoal } from "./parts.ts";
import { openTasks, type State } from "./state.ts";
import type { Team } from "./team.ts";

/** A gate that the config drops stays on the tasks that are open, since an agent may have edited the config. */
export function keepDroppedGates(state: State, next: Team): Event[] {
  const dropped = (key: "gates" | "goalGates"): string[] =>
    (state.team[key] ?? []).filter((gate) => !next.gates.includes(gate) && !next[key]?.includes(gate));
  const [gates, goalGates] = [dropped("gates"), dropped("goalGates")];
  const kept = openTasks(state).filter(({ id }) => gates.length > 0 || (goalGates.length > 0 && isGoal(state, id)));
  const [first] = kept;
  if (!first) return [];
  const names = [...gates, ...goalGates];
  const tasks = kept.length > 1 ? `${first.id} and the other open tasks keep` : `${first.id} is open, and keeps`;
  const waive = `rounds task update ${first.id} --waive ${names[0]}`;
  return [
    ...kept.map(({ id }): Event => ({ kind: "gates-kept", id, gates, goalGates })),
    alert(USER, `bot/config.yaml no longer asks for ${names.join(", ")}. ${tasks} that. To go without: ${waive}`),
  ];
}
