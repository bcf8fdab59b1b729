import type { Commit } from "../board/event.ts";
import { type Fold, type Posted, planFold } from "../board/fold.ts";
import { liveTurns, type State, type Turn } from "../board/state.ts";
import { findAgent } from "../board/team.ts";
import type { Repo } from "../git/repo.ts";
import { Failure } from "../protocol/failure.ts";
import type { Message } from "../protocol/message/message.ts";
import type { Payer, Progress } from "../providers/launch.ts";
import type { Limits } from "../schedule/situation.ts";
import type { Writer } from "../workspace/journal/writer.ts";
import { Arrivals } from "../workspace/rooms/arrivals.ts";
import { readPosted } from "../workspace/rooms/rooms.ts";
import { readSetup, type Setup } from "../workspace/setup.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Hold } from "./holds.ts";
import type { Remote } from "./remote.ts";
import { guardKeys, keyReferences } from "./start/keys.ts";

/** What a run tells whoever is watching it. */
export type RunEvent =
  | { kind: "committed"; commit: Commit; before: State; after: State }
  /** Before a provider's first turn. */
  | { kind: "terms"; provider: string; payer: Payer; limits: Limits }
  /** `worker` is set for a turn on another machine, and `queued` while a turn waits for one. */
  | { kind: "progress"; turn: Turn; progress: Progress; worker?: string; queued?: boolean }
  /** The bot began or ended a check or a set-up. */
  | { kind: "bot-busy"; label: string; busy: boolean }
  | { kind: "waiting"; for: "user" | "message" | "provider"; until?: number }
  | { kind: "held"; holds: Record<string, Hold> }
  | { kind: "note"; text: string };

/** What the parts of the engine share: the writer, and the workspace as it was last looked at. */
export class Context {
  readonly workspace: Workspace;
  readonly arrivals: Arrivals;
  /** When a file that was still being written is worth another look. */
  unsettledUntil?: number;
  /** Throws a `Failure` for a changed set-up that must not be used. */
  vet?: (changed: Setup) => Promise<void>;
  remote?: Remote;
  /** A fold has written a role since the last look. */
  outdated = false;
  private posted: Posted[] = [];
  private planned?: { from: State; fold: Fold };
  private setupFault?: string;
  /** A `turn-end` sent by hand is not held, so it may be folded before its turn is closed. */
  private readonly endedByHand = new Set<string>();

  constructor(
    readonly writer: Writer,
    public setup: Setup,
    readonly repo: Repo | undefined,
    readonly emit: (event: RunEvent) => void,
  ) {
    this.workspace = writer.workspace;
    this.arrivals = new Arrivals(this.workspace);
    guardKeys(keyReferences(setup));
  }

  get state(): State {
    return this.writer.state;
  }

  /** Reads the roles, the config and the rooms again. */
  async look(): Promise<void> {
    this.outdated = false;
    await this.reloadSetup();
    const scan = await this.arrivals.settled(() => this.state);
    this.posted = scan.posted;
    this.unsettledUntil = scan.unsettledUntil;
    this.planned = undefined;
  }

  preview(): Fold {
    if (this.planned?.from !== this.state) {
      this.planned = { from: this.state, fold: planFold(this.state, this.setup.team, this.posted, Date.now()) };
    }
    return this.planned.fold;
  }

  /** Commits the preview, and with it the events that are given. */
  fold(...more: Commit["events"]): void {
    const fold = this.preview();
    for (const turn of liveTurns(this.state)) if (this.hasEnded(turn)) this.endedByHand.add(turn.id);
    this.writer.fold(fold, more);
    this.outdated ||= fold.events.some((event) => event.kind === "file-written" && event.path.endsWith("/role.md"));
    const folded = new Set(fold.files);
    this.posted = this.posted.filter((posted) => !folded.has(posted));
    this.planned = undefined;
  }

  /** What a turn has sent. A turn taken by hand has no id, so its messages are known by sender and time. */
  sentIn({ id, agent, startedAt }: Turn): Message[] {
    const byHand = findAgent(this.setup.agents, agent)?.provider === "manual";
    return this.posted.flatMap(({ reading, modifiedAt }) => {
      if (reading.kind !== "message" || reading.message.from !== agent) return [];
      return reading.message.turn === id || (byHand && modifiedAt >= startedAt) ? [reading.message] : [];
    });
  }

  hasEnded(turn: Turn): boolean {
    return this.endedByHand.has(turn.id) || this.sentIn(turn).some(({ type }) => type === "turn-end");
  }

  /** Takes in a file that the engine itself has posted, without reading the rooms again. */
  add(file: string): void {
    const posted = readPosted(this.workspace, file);
    if (posted) this.posted = [...this.posted, posted];
    this.planned = undefined;
  }

  note(text: string): void {
    this.emit({ kind: "note", text });
  }

  /** A file saved half-edited must not end a night's work. */
  private async reloadSetup(): Promise<void> {
    try {
      const setup = readSetup(this.workspace);
      await this.vet?.(setup);
      this.setup = setup;
      guardKeys(keyReferences(setup));
      this.setupFault = undefined;
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      if (this.setupFault !== error.message)
        this.note(`${error.message} Until that is mended, the run keeps the earlier settings.`);
      this.setupFault = error.message;
    }
  }
}
