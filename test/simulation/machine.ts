// The engine in memory: the real scheduler and bot, with no file, process or clock. `dice` decide what ends first.
import { afterTurn } from "../../src/core/board/after-turn.ts";
import { archiveOld } from "../../src/core/board/archive.ts";
import { evolveCommit } from "../../src/core/board/evolve.ts";
import { extend, planFold } from "../../src/core/board/fold.ts";
import { finish, gatesLeft, sendBack } from "../../src/core/board/gates.ts";
import { unreadMail } from "../../src/core/board/mail.ts";
import { emptyState, fork, liveTurns, workOf } from "../../src/core/board/state.ts";
import { messageFileName } from "../../src/core/protocol/message/file-name.ts";
import { readFields } from "../../src/core/protocol/message/read-fields.ts";
import { NO_SPEND } from "../../src/core/protocol/outcome.ts";
import { next } from "../../src/core/schedule/next.ts";
import { nextPhase } from "../../src/engine/bot-phase.ts";

export class Machine {
  state = emptyState();
  now = Date.UTC(2026, 0, 1);
  /** The files that wait to be folded. */
  posted = [];
  gating = new Set();
  /** What happened, for a failure's message. */
  story = [];
  /** What a turn may run on, where roles have more than a provider. */
  choices;

  /** `cast` plays the agents, the checks and the user. `watch` is shown every step and commit. */
  constructor(
    public team,
    readonly dice,
    readonly cast,
    readonly watch,
  ) {}

  post(from, fields, turn?) {
    const reading = readFields({ from, subject: "Subject", ...fields, turn: turn?.id });
    const at = ++this.now;
    const file = `general/${messageFileName(at, from)}`;
    this.posted.push({ file, room: "general", at, modifiedAt: at, hash: file, signed: from === "user", reading });
    this.story.push(`${from} sends ${JSON.stringify(fields).slice(0, 160)}`);
    return reading.message;
  }

  preview = () => planFold(this.state, this.team, this.posted, this.now);

  fold(...more) {
    const { events, state, files } = this.preview();
    this.append([...events, ...(events.length > 0 ? archiveOld(state) : []), ...more]);
    this.posted = this.posted.filter((posted) => !files.includes(posted));
  }

  commit(events) {
    const draft = { events: [], state: fork(this.state) };
    extend(draft, events, this.now);
    this.append(draft.events);
  }

  append(events) {
    const commit = { seq: this.now, at: ++this.now, events };
    this.watch.commit(this, events);
    this.state = fork(this.state);
    evolveCommit(this.state, commit);
  }

  /** Gives the reason why it stopped. */
  run(plan) {
    this.commit([{ kind: "run-started", scope: plan.scope }]);
    for (;;) {
      const { state: preview, events } = this.preview();
      const { state, now, gating } = this;
      const step = next({
        state,
        preview,
        unfolded: events.length > 0,
        plan,
        now,
        gating,
        away: new Set(),
        choices: this.choices,
      });
      this.watch.step(this, step, plan);
      if (step.kind !== "stop") this.carryOut(step);
      else {
        const closing = { kind: "run-ended", reason: step.stop.kind };
        if (plan.onlyPhase) this.commit([closing]);
        else this.fold(closing);
        return step.stop;
      }
    }
  }

  carryOut(step) {
    const { state } = this;
    if (step.kind === "fold") this.fold();
    if (step.kind === "bot-phase") this.fold(nextPhase(state));
    if (step.kind === "advance") this.commit([nextPhase(state)]);
    if (step.kind === "turn") this.startTurn(step);
    if (step.kind === "gate") this.gating.add(step.task);
    if (step.kind === "retry")
      this.commit(step.tasks.flatMap((id) => sendBack(state, state.tasks.get(id), { cause: "idle", evidence: "" })));
    if (step.kind !== "wait") return;
    this.cast.meanwhile(this);
    const job = this.dice.pick([...liveTurns(this.state), ...this.gating]);
    if (!job) this.now = step.until;
    else if (typeof job === "string") this.endGate(job);
    else this.endTurn(job);
  }

  startTurn({ owed: { woken, ...owed }, place, share, using }) {
    const { state } = this;
    const preview = this.preview();
    const { agent, kind, task: id } = owed;
    const shown = unreadMail(preview.state, agent).map((mail) => mail.id);
    const report = kind === "review" ? workOf(preview.state, id).report?.id : undefined;
    const turn = {
      ...owed,
      id: `${this.now}`,
      report,
      round: state.round,
      startedAt: this.now,
      place,
      shown,
      share,
      using,
    };
    const pinned = preview.files.map(({ file }) => file).filter((file) => !state.queue.includes(file));
    const task = kind === "execute" && state.tasks.get(id);
    const begins = task && task.status === "pending" && task.assignee === agent;
    this.commit([
      { kind: "turn-started", turn, pinned, woken },
      ...(begins ? [{ kind: "task-changed", id, by: "bot", set: { status: "in-progress" }, quiet: true }] : []),
      ...(task && place === "worktree" ? [{ kind: "branch-assigned", id, branch: id, goal: "goal" }] : []),
    ]);
  }

  endTurn(turn) {
    const { messages = [], outcome = { kind: "exited" }, changed = false, ...more } = this.cast.turn(this, turn);
    // Some are files written by hand, which do not carry the turn's id.
    const sent = messages.flatMap(
      (fields) => this.post(turn.agent, fields, this.dice.chance(0.9) ? turn : undefined) ?? [],
    );
    const ended = outcome.kind === "exited";
    const cutOff = ended ? undefined : { why: outcome.kind, sent: [], files: [] };
    const end = {
      at: ++this.now,
      outcome,
      ended,
      cutOff,
      spend: { ...NO_SPEND, turns: 1 },
      denied: [],
      changed,
      ...more,
    };
    this.story.push(`${turn.agent}'s ${turn.kind} turn on ${turn.task} ends: ${outcome.kind}, changed ${changed}`);
    this.commit(afterTurn(this.state, turn, end, sent));
  }

  endGate(id) {
    this.gating.delete(id);
    const task = this.state.tasks.get(id);
    if (task?.status !== "in-review") return;
    const [gate] = gatesLeft(this.state, task);
    if (!gate) return this.commit(finish(this.state, task, this.now));
    if (gate.kind !== "check") return;
    const judged = {
      kind: "gate-judged",
      id,
      gate: gate.name,
      by: "bot",
      verdict: this.cast.passes() ? "passed" : "failed",
    };
    const back = judged.verdict === "failed" ? sendBack(this.state, task, { cause: gate.name, evidence: "" }) : [];
    this.commit([judged, ...back]);
  }
}
