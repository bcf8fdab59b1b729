import type { State } from "../core/board/state.ts";
import { isOpen } from "../core/board/state.ts";
import type { Turn } from "../core/board/turn.ts";
import { isPerson } from "../core/protocol/settings/abilities.ts";
import { agentNamed } from "../store/settings.ts";
import { Stopped } from "../turns/bot-command.ts";
import { closeByHand, ENDED_BY_USER, handTurnsOver, prepareByHand } from "../turns/by-hand.ts";
import type { Context } from "../turns/context.ts";
import type { Conversation } from "../turns/conversation.ts";
import { blockForFault, isTaskFault } from "../turns/folders/task-fault.ts";
import type { TurnJob } from "../turns/job.ts";
import type { Begun, TurnStep } from "../turns/lifecycle.ts";
import { beginTurn } from "../turns/lifecycle.ts";
import type { EnginePorts } from "./ports.ts";

interface Listener {
  turnEnded(agent: string, conversation: Conversation): void;
  failed(error: unknown): void;
  /** Called when any job ends, successfully or not. */
  changed(): void;
}

/** Tracks the running turns and gates. */
export class ActiveJobs {
  /** By agent. */
  readonly turns = new Map<string, TurnJob>();
  /** By task, each with its slot. */
  private readonly gates = new Map<string, { slot: number; stop: AbortController }>();

  /** By agent: the pending preparation or closing of a turn by hand. */
  private readonly handWork = new Map<string, Promise<void>>();
  private readonly stopping = new AbortController();

  constructor(
    private readonly context: Context,
    private readonly ports: Pick<EnginePorts, "startTurn" | "runGates">,
    private readonly listener: Listener,
  ) {}

  get gating(): Set<string> {
    return new Set(this.gates.keys());
  }

  get busy(): boolean {
    return this.turns.size + this.gates.size + this.handWork.size > 0;
  }

  startTurn(step: TurnStep): void {
    const { context } = this;
    if (isPerson(agentNamed(context.settings, step.owed.agent))) {
      const begun = beginTurn(context, step, "commands");
      const { agent } = begun.turn;
      const waiting = `Waiting for ${agent}. Read the turn with: rounds brief --as ${agent}`;
      this.follow(
        this.prepareByHand(begun).then(() => context.note(waiting)),
        () => {},
      );
      return;
    }
    const { job, result } = this.ports.startTurn(this.context, step);
    const { agent } = job.turn;
    this.turns.set(agent, job);
    const ended = result.then((conversation) => this.listener.turnEnded(agent, conversation));
    this.follow(ended, () => this.turns.delete(agent));
  }

  prepareByHand(begun: Begun): Promise<void> {
    return this.forPerson(begun.turn.agent, () => prepareByHand(this.context, begun, this.stopping.signal));
  }

  closeByHand(turn: Turn, why: string): void {
    if (this.handWork.has(turn.agent)) return;
    this.follow(
      this.forPerson(turn.agent, () => closeByHand(this.context, turn, why)),
      () => {},
    );
  }

  /** Returns when no turn by hand is being prepared or closed. */
  async handWorkDone(): Promise<void> {
    await Promise.allSettled(this.handWork.values());
  }

  startGates(task: string): void {
    const used = [...this.gates.values()].map(({ slot }) => slot);
    const gate = { slot: 1, stop: new AbortController() };
    while (used.includes(gate.slot)) gate.slot++;
    this.gates.set(task, gate);
    const gated = this.ports.runGates(this.context, task, gate.slot, gate.stop.signal).catch((error: unknown) => {
      if (!isTaskFault(error)) throw error;
      blockForFault(this.context, task, error);
    });
    this.follow(gated, () => this.gates.delete(task));
  }

  stopAll(why: string): void {
    this.stopping.abort();
    for (const job of this.turns.values()) job.stop(why);
    for (const { stop } of this.gates.values()) stop.abort();
  }

  /** Stops the jobs on tasks that were cancelled or reassigned, and closes turns by hand that are handed in. */
  stopOvertaken(state: State): void {
    for (const job of this.turns.values()) {
      const { task: id = "", agent, kind } = job.turn;
      const task = state.tasks.get(id);
      if (task?.status === "cancelled") job.stop(`${id} was cancelled`);
      else if (task && kind === "execute" && task.assignee !== agent) job.stop(`${id} was reassigned`);
    }
    for (const [id, { stop }] of this.gates) if (!isOpen(state, id)) stop.abort();
    for (const turn of handTurnsOver(this.context)) this.closeByHand(turn, ENDED_BY_USER);
  }

  private forPerson(agent: string, work: () => Promise<void>): Promise<void> {
    const done = work().finally(() => {
      this.handWork.delete(agent);
      this.listener.changed();
    });
    this.handWork.set(agent, done);
    return done;
  }

  private follow(work: Promise<void>, forget: () => void): void {
    work
      .catch((error) => error instanceof Stopped || this.listener.failed(error))
      .finally(() => {
        forget();
        this.listener.changed();
      });
  }
}
