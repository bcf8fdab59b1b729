// A board that a test plays messages on, through the fold itself.
import { resultOf } from "../../../src/core/board/after-turn.ts";
import { extend, judge } from "../../../src/core/board/fold.ts";
import { emptyState, workOf } from "../../../src/core/board/state.ts";
import { describeWait, waitsIn } from "../../../src/core/board/waits.ts";
import { NO_SPEND } from "../../../src/core/protocol/outcome.ts";

const member = (name, reports_to?) => ({ name, folder: name, provider: "claude", status: "active", reports_to });

/** Alice and bob report to lead, and carol to nobody. `tasks` are the user's, and get T-001 onwards. */
export function played(tasks = [], team = {}) {
  const state = emptyState();
  const members = [member("lead"), member("alice", "lead"), member("bob", "lead"), member("carol")];
  state.team = { members, checks: ["test", "lint"], gates: [], attempts: 3, ...team };
  const events = [];
  let at = 1000;
  const apply = (more) => extend({ events, state }, more, ++at);

  const board = {
    state,
    apply,
    task: (id = "T-001") => state.tasks.get(id),
    work: (id = "T-001") => workOf(state, id),
    /** Gives the reason if it is refused. */
    say(from, type, fields = {}, { signed = true } = {}) {
      const message = { from, type, to: ["all"], subject: "Subject", body: "", ref: "T-001", ...fields };
      const reading = { kind: "message", message, warnings: [] };
      const { events: judged } = judge(state, {
        file: `general/${++at}.md`,
        room: "general",
        at,
        modifiedAt: at,
        hash: "",
        signed,
        reading,
      });
      apply(judged);
      return judged[0].refused;
    },
    /** Starts and ends a turn, and gives the field that marks a message as sent in it. */
    turn(agent, kind, task, end = {}, place = "in-place") {
      const id = `turn-${++at}`;
      const turn = { id, agent, kind, task, place, startedAt: at, round: 1, shown: [], offered: [] };
      const report = kind === "review" ? workOf(state, task).report?.id : undefined;
      const ending = {
        at,
        outcome: { kind: "exited" },
        ended: true,
        spend: NO_SPEND,
        changed: true,
        denied: [],
        ...end,
      };
      apply([
        { kind: "turn-started", turn: { ...turn, report }, pinned: [], woken: false },
        { kind: "turn-ended", id, end: ending, result: resultOf(ending) },
      ]);
      return { turn: id };
    },
    set: (ref, status) => board.say("user", "task-update", { ref, status }),
    /** What holds a task, in words. */
    wait(id) {
      const wait = waitsIn(state).of(state.tasks.get(id));
      return wait && describeWait(wait);
    },
    alerts: (to) =>
      events.filter((event) => event.kind === "notice" && event.wakes && event.to === to).map(({ text }) => text),
  };
  for (const fields of tasks) {
    const refused = board.say("user", "task-create", { tasks: [{ title: "Task", ...fields }] });
    if (refused) throw new Error(refused);
  }
  return board;
}
