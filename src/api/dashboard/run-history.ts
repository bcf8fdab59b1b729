import type { Verdict } from "../../core/board/event.ts";
import { type Commit, changesBoard, type Event } from "../../core/board/event.ts";
import type { Turn, TurnEnd } from "../../core/board/turn.ts";
import { addSpend, NO_SPEND, type Spend } from "../../core/protocol/outcome.ts";
import type { Task } from "../../core/protocol/task.ts";
import { holds, type Position, readJournal, START } from "../../store/journal/journal.ts";
import { JOURNAL, type Workspace } from "../../store/workspace.ts";

export interface PastTurn extends Pick<Turn, "id" | "agent" | "kind" | "task" | "reason" | "round" | "startedAt"> {
  end?: TurnEnd;
}

export interface Judgement {
  at: number;
  task: string;
  gate: string;
  by: string;
  verdict: Verdict;
}

export interface PastRound {
  round: number;
  /** The place in the journal just before its first commit. */
  from: Position;
  startedAt: number;
  lastAt: number;
  turns: PastTurn[];
  judgements: Judgement[];
  /** A turn by hand is only recorded when it ends. */
  byHand: { at: number; agent: string; task?: string }[];
  /** Whether it had a turn or a verdict, or changed the board. */
  eventful: boolean;
}

export interface PastRun {
  startedAt: number;
  endedAt?: number;
  reason?: string;
  spend: Spend;
}

/** An index of the journal by round, turn and run, which the state does not keep. Each line is read once. */
export class RunHistory {
  rounds: PastRound[] = [];
  readonly turns = new Map<string, PastTurn>();
  /** When each task that is done was finished, oldest first. */
  readonly finished = new Map<string, number>();
  readonly titles = new Map<string, string>();
  /** Each task that has been archived, as it was then, with its goal. */
  readonly archived = new Map<string, { task: Task; root?: string }>();
  lastRun?: PastRun;
  private position = START;
  private round = 1;

  constructor(private readonly workspace: Workspace) {}

  /** Reads the new commits. Returns a new history if the journal was replaced, as by a branch switch. */
  caughtUp(): RunHistory {
    const path = this.workspace.path(JOURNAL);
    if (!holds(path, this.position)) return new RunHistory(this.workspace).caughtUp();
    for (const [commit, after] of readJournal(path, this.position)) {
      const round = this.roundOf(commit);
      for (const event of commit.events) this.note(event, commit.at, round);
      this.position = after;
    }
    return this;
  }

  commitsOf(round: number): Commit[] {
    const from = this.rounds.find((past) => past.round === round)?.from;
    const end = this.rounds.find((past) => past.round > round)?.from ?? this.position;
    const commits: Commit[] = [];
    for (const [commit] of from ? readJournal(this.workspace.path(JOURNAL), from) : []) {
      if (commit.seq > end.seq) break;
      commits.push(commit);
    }
    return commits;
  }

  /** The commit that opens a round belongs to the one before, as it does for `rounds diff`. */
  private roundOf({ at }: Commit): PastRound {
    let last = this.rounds.at(-1);
    if (last?.round !== this.round) {
      last = {
        round: this.round,
        from: this.position,
        startedAt: at,
        lastAt: at,
        turns: [],
        judgements: [],
        byHand: [],
        eventful: false,
      };
      this.rounds.push(last);
    }
    last.lastAt = at;
    return last;
  }

  private note(event: Event, at: number, round: PastRound): void {
    const run = this.lastRun?.endedAt ? undefined : this.lastRun;
    round.eventful ||= changesBoard(event) || /^(turn|gate)-/.test(event.kind);
    if (event.kind === "turn-taken-by-hand") round.byHand.push({ at, agent: event.agent, task: event.task });
    if (event.kind === "phase-began") this.round = event.round;
    if (event.kind === "run-started") this.lastRun = run ?? { startedAt: at, spend: NO_SPEND };
    if (event.kind === "run-ended" && run) Object.assign(run, { endedAt: at, reason: event.reason });
    if (event.kind === "task-created") this.titles.set(event.task.id, event.task.title);
    if (event.kind === "tasks-archived")
      for (const [n, task] of event.tasks.entries()) this.archived.set(task.id, { task, root: event.work[n]?.root });
    if (event.kind === "task-changed") {
      if (event.set.title) this.titles.set(event.id, event.set.title);
      if (event.set.status) this.finished.delete(event.id);
      if (event.set.status === "done") this.finished.set(event.id, at);
    }
    if (event.kind === "gate-judged")
      round.judgements.push({ at, task: event.id, gate: event.gate, by: event.by, verdict: event.verdict });
    if (event.kind === "turn-started") {
      const { shown: _shown, offered: _offered, end: _end, ...turn } = event.turn;
      this.turns.set(turn.id, turn);
      round.turns.push(turn);
    }
    if (event.kind === "turn-ended") {
      const turn = this.turns.get(event.id);
      if (turn) turn.end = event.end;
      if (run) run.spend = addSpend(run.spend, event.end.spend);
    }
  }
}
