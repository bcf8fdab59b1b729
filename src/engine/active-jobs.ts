import type { State } from "../core/board/state.ts";
import { isOpen } from "../core/board/state.ts";
import type { Step } from "../core/schedule/situation.ts";
import { Stopped } from "../turns/bot-command.ts";
import type { Context } from "../turns/context.ts";
import type { Conversation } from "../turns/conversation.ts";
import type { TurnJob } from "../turns/job.ts";
import { startTurn } from "../turns/turn.ts";
import { runGates } from "./gates/gate.ts";

interface Listener {
  turnEnded(agent: string, conversation: Conversation): void;
  failed(error: unknown): void;
  /** Any job has ended, well or not. */
  changed(): void;
}

/** The turns and gates that are going on. */
export class ActiveJobs {
  /** By agent. */
  readonly turns = new Map<string, TurnJob>();
  /** By task, each with its slot. */
  private readonly gates = new Map<string, { slot: number; stop: AbortController }>();

  constructor(
    private readonly context: Context,
    private readonly listener: Listener,
  ) {}

  get gating(): Set<string> {
    return new Set(this.gates.keys());
  }

  get busy(): boolean {
    return this.turns.size > 0 || this.gates.size > 0;
  }

  startTurn(step: Extract<Step, { kind: "turn" }>): void {
    const { job, result } = startTurn(this.context, step);
    const { agent } = job.turn;
    this.turns.set(agent, job);
    const ended = result.then((conversation) => this.listener.turnEnded(agent, conversation));
    this.follow(ended, () => this.turns.delete(agent));
  }

  startGates(task: string): void {
    const used = [...this.gates.values()].map(({ slot }) => slot);
    const gate = { slot: 1, stop: new AbortController() };
    while (used.includes(gate.slot)) gate.slot++;
    this.gates.set(task, gate);
    this.follow(runGates(this.context, task, gate.slot, gate.stop.signal), () => this.gates.delete(task));
  }

  stopAll(why: string): void {
    for (const job of this.turns.values()) job.stop(why);
    for (const { stop } of this.gates.values()) stop.abort();
  }

  /** Stops whatever works on a task that has been cancelled or given to someone else. */
  stopOvertaken(state: State): void {
    for (const job of this.turns.values()) {
      const { task: id = "", agent, kind } = job.turn;
      const task = state.tasks.get(id);
      if (task?.status === "cancelled") job.stop(`${id} was cancelled`);
      else if (task && kind === "execute" && task.assignee !== agent && !this.handsOver(job))
        job.stop(`${id} was reassigned`);
    }
    for (const [id, { stop }] of this.gates) if (!isOpen(state, id)) stop.abort();
  }

  /** By hand, a message counts before its turn is over, and the giver has yet to leave its checkpoint. */
  private handsOver({ turn }: TurnJob): boolean {
    return this.context
      .sentIn(turn)
      .some((sent) => !sent.turn && sent.type === "task-update" && sent.assignee !== undefined);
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
