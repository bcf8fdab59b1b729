import type { Event } from "../core/board/event.ts";
import type { Fold, Posted } from "../core/board/fold.ts";
import { planFold } from "../core/board/fold.ts";
import type { State } from "../core/board/state.ts";
import type { Turn } from "../core/board/turn.ts";
import type { Message } from "../core/protocol/message/message.ts";
import type { Recorder } from "./journal/recorder.ts";
import type { Scan } from "./rooms/arrivals.ts";
import { readPosted } from "./rooms/rooms.ts";
import type { Settings } from "./settings.ts";
import type { Workspace } from "./workspace.ts";

/** Where what people and agents have written comes from. */
export interface Sources {
  settings(current: Settings): Promise<Settings>;
  /** The messages that the journal does not have yet. */
  messages(state: () => State): Promise<Scan>;
  /** Whether the journal has this file, so that it need not be read again. */
  isFolded(state: State, room: string, name: string): boolean;
}

/** The workspace as the holder of its lock sees it: the journal, and the settings and messages as they were last read. */
export class Store {
  /** When a file that was still being written is worth reading again. */
  rescanAt?: number;
  /** The rooms that held more than messages at the last `refresh`. */
  mixedRooms: string[] = [];
  /** A fold has written a role since the last `refresh`. */
  outdated = false;
  private posted: Posted[] = [];
  private planned?: { from: State; fold: Fold };

  constructor(
    readonly workspace: Workspace,
    readonly journal: Recorder,
    public settings: Settings,
    readonly sources: Sources,
  ) {}

  get state(): State {
    return this.journal.state;
  }

  /** Reads the roles, the config and the rooms again. */
  async refresh(): Promise<void> {
    this.outdated = false;
    this.settings = await this.sources.settings(this.settings);
    const scan = await this.sources.messages(() => this.state);
    this.posted = scan.posted;
    this.rescanAt = scan.rescanAt;
    this.mixedRooms = scan.mixedRooms;
    this.planned = undefined;
  }

  preview(): Fold {
    if (this.planned?.from !== this.state)
      this.planned = { from: this.state, fold: planFold(this.state, this.settings.team, this.posted, Date.now()) };
    return this.planned.fold;
  }

  /** Records events of the bot's own, with whatever follows from them. */
  commit(events: Event[]): void {
    this.journal.commit(events);
  }

  /** Commits the preview, and with it the events that are given. */
  fold(...more: Event[]): void {
    const fold = this.preview();
    this.journal.fold(fold, more);
    this.outdated ||= fold.events.some((event) => event.kind === "file-written" && event.path.endsWith("/role.md"));

    const folded = new Set(fold.files);
    this.posted = this.posted.filter((posted) => !folded.has(posted));
    this.planned = undefined;
  }

  /** What a headless turn has sent. The bot defers it until the turn is over. */
  sentIn({ id, agent }: Turn): Message[] {
    return this.posted.flatMap(({ reading }) =>
      reading.kind === "message" && reading.message.from === agent && reading.message.turn === id
        ? [reading.message]
        : [],
    );
  }

  hasEnded(turn: Turn): boolean {
    return this.sentIn(turn).some(({ type }) => type === "turn-end");
  }

  /** Takes in a file that the bot itself has posted, without reading the rooms again. */
  add(file: string): void {
    const posted = readPosted(this.workspace, file);
    if (posted) this.posted = [...this.posted, posted];
    this.planned = undefined;
  }
}
