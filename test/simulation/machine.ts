// The real engine, store and scheduler on a journal in memory, with no process and a simulated clock. Its ports hand
// turns and checks to `cast`, and `dice` decide what ends first.

import { deepStrictEqual } from "node:assert";
import { onTestFinished } from "vitest";
import { afterTurn } from "../../src/core/board/after-turn.ts";
import { finish, nextGate, sendBack } from "../../src/core/board/gates.ts";
import { commitSchema } from "../../src/core/board/schema/event.ts";
import { emptyState } from "../../src/core/board/state.ts";
import { messageFileName } from "../../src/core/protocol/message/file-name.ts";
import { readFields } from "../../src/core/protocol/message/read-fields.ts";
import { NO_SPEND } from "../../src/core/protocol/outcome.ts";
import { readConfig } from "../../src/core/protocol/settings/read-config.ts";
import { Engine } from "../../src/engine/engine.ts";
import { MemoryRecorder } from "../../src/store/journal/recorder.ts";
import { Store } from "../../src/store/store.ts";
import { openWorkspace } from "../../src/store/workspace.ts";
import { Context } from "../../src/turns/context.ts";
import { TurnJob } from "../../src/turns/job.ts";
import { beginTurn } from "../../src/turns/lifecycle.ts";
import { scratchFolder } from "../support/scratch.ts";

const config = readConfig("");
const realNow = Date.now;

/** Lets the engine hear that a job has ended. */
const nextTick = () => new Promise(setImmediate);

/** Shows each commit's events to `watch` before they count. */
class WatchedRecorder extends MemoryRecorder {
  constructor(readonly watch) {
    super(emptyState());
  }

  apply(commit) {
    // Parsing drops unknown fields, so this also fails on a field that the format lacks.
    const stored = JSON.parse(JSON.stringify(commit));
    deepStrictEqual(commitSchema.parse(stored), stored);
    this.watch(commit);
    super.apply(commit);
  }
}

export class Machine {
  now = Date.UTC(2026, 0, 1);
  /** The files that wait to be folded. */
  posted = [];
  /** What ends each live turn and gate. */
  jobs = new Set();
  /** What happened, for a failure's message. */
  story = [];
  /** What a turn may run on, where roles have more than a provider. */
  choices;
  store;

  /** `cast` plays the agents, the checks and the user. `watch` is shown every commit, turn, wait and stop. */
  constructor(
    public team,
    readonly dice,
    readonly cast,
    readonly watch,
  ) {
    Date.now = () => this.now;
    onTestFinished(() => {
      Date.now = realNow;
    });
    const settings = () => ({ config, team: this.team, agents: this.team.members });
    const sources = { settings, messages: () => ({ posted: this.posted }) };
    const recorder = new WatchedRecorder(({ at, events }) => {
      this.now = at;
      watch.commit(this, events);
      const folded = new Set(events.flatMap((event) => (event.kind === "message-folded" ? event.file : [])));
      this.posted = this.posted.filter(({ file }) => !folded.has(file));
    });
    this.store = new Store(openWorkspace(scratchFolder()), recorder, settings(), sources);
  }

  get state() {
    return this.store.state;
  }

  post(from, fields, turn?) {
    const reading = readFields({ from, subject: "Subject", ...fields, turn: turn?.id });
    const at = ++this.now;
    const file = `general/${messageFileName(at, from)}`;
    const posted = { file, room: "general", at, modifiedAt: at, hash: file, signed: from === "user", reading };
    this.posted = [...this.posted, posted];
    this.story.push(`${from} sends ${JSON.stringify(fields).slice(0, 160)}`);
    return reading.message;
  }

  async fold() {
    await this.store.refresh();
    this.store.fold();
  }

  /** Gives the reason why it stopped. */
  async run(plan) {
    const context = new Context(this.store, { emit() {} });
    const options = { plan, signal: new AbortController().signal, lingerOn: [], atRest: () => false };
    const ending = await new Engine(context, options, this.ports(plan)).run();
    if (ending.kind === "failed") throw ending.error;
    this.watch.step(this, { kind: "stop" }, plan);
    return ending;
  }

  private ports(plan) {
    const nothing = () => {};
    const job = (end) => new Promise((resolve, reject) => this.jobs.add(() => end().then(resolve, reject)));
    const agents = { models: { of: this.choices }, creditsInUse: nothing };
    return {
      preflight: { agents, clears: () => "clear", noteIdle: nothing, close: nothing },
      waiter: { notify: nothing, close: nothing, wait: (until) => this.wait(until, plan) },
      runGates: (_, task) => job(async () => this.endGate(task)),
      startTurn: (context, step) => {
        this.watch.step(this, step, plan);
        const { turn } = beginTurn(context, step);
        return { job: new TurnJob(turn), result: job(() => this.endTurn(turn)) };
      },
    };
  }

  private async wait(until, plan) {
    this.watch.step(this, { kind: "wait", until }, plan);
    await this.cast.meanwhile(this);
    const end = this.dice.pick([...this.jobs]);
    this.jobs.delete(end);
    if (end) await end();
    else this.now = until;
    await this.store.refresh();
    await nextTick();
  }

  private async endTurn(turn) {
    const { messages = [], outcome = { kind: "exited" }, changed = false, ...more } = this.cast.turn(this, turn);
    // Some are files written by hand, which do not carry the turn's id.
    const sent = messages.flatMap(
      (fields) => this.post(turn.agent, fields, this.dice.chance(0.9) ? turn : undefined) ?? [],
    );
    const ended = outcome.kind === "exited";
    const cutOff = ended ? undefined : { why: outcome.kind, sent: [], files: [] };
    const spend = { ...NO_SPEND, turns: 1 };
    const end = { at: ++this.now, outcome, ended, cutOff, spend, denied: [], changed, ...more };
    this.story.push(`${turn.agent}'s ${turn.kind} turn on ${turn.task} ends: ${outcome.kind}, changed ${changed}`);
    this.store.commit(afterTurn(this.state, turn, end, sent));
    return end;
  }

  private endGate(id) {
    const task = this.state.tasks.get(id);
    if (task?.status !== "in-review") return;
    const gate = nextGate(this.state, task);
    if (!gate) return this.store.commit(finish(this.state, task, this.now));
    if (gate.kind !== "check") return;
    const verdict = this.cast.passes() ? "passed" : "failed";
    const back = verdict === "failed" ? sendBack(this.state, task, { cause: gate.name, evidence: "" }) : [];
    this.store.commit([{ kind: "gate-judged", id, gate: gate.name, by: "bot", verdict }, ...back]);
  }
}
