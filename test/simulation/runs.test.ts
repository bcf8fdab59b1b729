// Whole runs of the real engine in memory, each from a seed. For a longer search: SEEDS=2000 npx vitest run simulation
import { expect, test } from "vitest";
import { needsOf } from "../../src/api/queries/needs.ts";
import { evolve } from "../../src/core/board/evolve.ts";
import { fork, liveTurns, workOf } from "../../src/core/board/state.ts";
import { isActive } from "../../src/core/board/team.ts";
import { isFinished } from "../../src/core/protocol/task.ts";
import { agendaOf } from "../../src/core/schedule/agenda.ts";
import { AGENTS, Cast } from "./cast.ts";
import { Machine } from "./machine.ts";

const SEEDS = Number(process.env.SEEDS ?? 16);
const LIMITS = { tokens: 1e9, turns: 60, stallRounds: 3 };

function must(holds, fault) {
  if (!holds) throw new Error(fault);
}

/** Holds every step and event to the promises, from its own record of what happened. */
function watcher() {
  const folded = new Set();
  const passed = new Map();
  const edited = new Set();
  const waived = new Set();
  let idle = 0;
  return {
    step(machine, step, { parallel }) {
      const live = liveTurns(machine.state);
      if (step.kind !== "wait") idle = 0;
      if (step.kind === "wait") must(machine.jobs.size > 0 || step.until, "it waits for nothing");
      if (step.kind === "stop") must(live.length + machine.jobs.size === 0, "it stops while work goes on");
      if (step.kind !== "turn") return;
      const { agent, task } = step.owed;
      must(live.length < parallel, "too many turns");
      must(isActive(machine.team, agent), `${agent} is not active`);
      must(!live.some((turn) => turn.agent === agent || (task && turn.task === task)), "two turns collide");
      const inFolder = live.some((turn) => turn.task && turn.place === "in-place");
      must(!task || step.place !== "in-place" || !inFolder, "two turns share the project's folder");
    },
    commit(machine, events) {
      must(++idle < 200, "it spins");
      const state = fork(machine.state);
      let sender: string | undefined;
      for (const event of events) {
        const { kind, id, set } = event;
        if (kind === "message-folded") {
          must(!folded.has(event.file), "a message is folded twice");
          folded.add(event.file);
          if (event.refused) machine.story.push(`  refused: ${event.refused}`);
        }
        if (kind === "turn-ended" && event.end.changed) edited.add(state.turns.get(id).task);
        if (kind === "turn-started" && event.turn.kind === "execute") passed.delete(event.turn.task);
        if (kind === "task-reported") passed.delete(id);
        if (kind === "gates-waived") for (const gate of event.gates) waived.add(`${id} ${gate}`);
        if (kind === "change-undone") edited.delete(id);
        if (kind === "gate-judged" && event.verdict === "passed") {
          must(
            !workOf(state, id).authors?.includes(event.by) || event.by === "user",
            `${id} is reviewed by its author`,
          );
          must(event.gate !== "approval" || event.by === "user", `${id} is approved by an agent`);
          passed.set(id, [...(passed.get(id) ?? []), event.gate]);
        }
        if (kind === "task-changed" && set.status) machine.story.push(`  ${id} is ${set.status} ${event.why ?? ""}`);
        if (kind === "task-changed" && set.status === "done") {
          const gates = [...(state.tasks.get(id).gates ?? []), ...(edited.has(id) ? state.team.gates : [])];
          for (const gate of gates)
            must(passed.get(id)?.includes(gate) || waived.has(`${id} ${gate}`), `${id} is done without ${gate}`);
        }
        if (kind === "message-folded") sender = event.from;
        if (kind === "request-settled" && sender !== "user")
          must(state.tasks.get(state.requests.get(id).task).status === "cancelled", `${id} is dropped unanswered`);
        evolve(state, event, machine.now);
      }
    },
  };
}

function diceOf(seed) {
  const roll = () => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return seed / 2 ** 32;
  };
  for (let n = 0; n < 5; n++) seed = Math.floor(roll() * 1e9);
  return { chance: (odds) => roll() < odds, pick: (list) => list[Math.floor(roll() * list.length)] };
}

const openIn = ({ state }) => [...state.tasks.values()].filter(({ status }) => !isFinished(status));

/** Four unruly runs, and then as many orderly ones as it takes. */
async function play(machine, cast, dice) {
  const open = () => openIn(machine);
  for (let runs = 0; runs < 80; runs++) {
    cast.unruly = runs < 4;
    if (cast.unruly) await cast.meddle(machine);
    const parallel = dice.pick([1, 1, 3]);
    const scope =
      cast.unruly && dice.chance(0.3)
        ? open()
            .slice(-1)
            .map(({ id }) => id)
        : [];
    const worktrees =
      dice.chance(0.8) || open().some(({ id }) => workOf(machine.state, id).branch)
        ? { isolate: parallel > 1 ? "everyone" : "nobody", unlanded: new Set() }
        : undefined;
    const plan = { scope, parallel, parallelChecks: dice.pick([1, 2]), limits: LIMITS, worktrees };
    while (dice.chance(0.5)) {
      const { phase, round } = machine.state;
      await machine.run({ ...plan, ...dice.pick([{ onlyPhase: phase }, { lastRound: round }]) });
      if (cast.unruly) await cast.meanwhile(machine);
    }
    const stop = await machine.run(plan);
    machine.story.push(`the run stops: ${JSON.stringify(stop)}`);
    must(machine.posted.length === 0, "a message is left unfolded");
    if (stop.kind === "finished" && scope.length === 0) must(open().length === 0, "it finishes with open tasks");
    if (stop.kind === "finished" && !cast.unruly) return;
    const needs = needsOf(machine.state, agendaOf(machine.state));
    const heeded = needs.filter((need) => cast.heed(machine, need));
    must(
      stop.kind !== "waiting" || heeded.length > 0 || needs.some(({ kind }) => kind === "mail"),
      "it waits, and does not say for what",
    );
    must(stop.kind !== "waiting" || heeded.length > 0 || cast.unruly, "it waits, and gives no way on");
  }
  must(false, "doing as the user is told does not finish the work");
}

test("whatever agents and the user do, runs end, gates hold, and doing as told then finishes the work", async () => {
  for (let seed = 1; seed <= SEEDS; seed++) {
    const dice = diceOf(seed);
    const members = AGENTS.map((name) => {
      const reports_to = name === "alice" || name === "bob" ? "lead" : undefined;
      return { name, folder: name, description: "", provider: "claude", status: "active", reports_to };
    });
    const cast = new Cast(dice);
    const team = { members, checks: ["test"], gates: dice.pick([[], ["check:test"]]), attempts: 2 };
    const machine = new Machine(team, dice, cast, watcher());
    try {
      await play(machine, cast, dice);
    } catch (error) {
      throw new Error([`Seed ${seed}: ${error.message}, after:`, ...machine.story.slice(-30)].join("\n"), {
        cause: error,
      });
    }
    expect(openIn(machine)).toEqual([]);
  }
}, 600_000);
