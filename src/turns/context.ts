import type { Commit } from "../core/board/event.ts";
import { type Fold, type Posted, planFold } from "../core/board/fold.ts";
import type { State, Turn } from "../core/board/state.ts";
import { Failure } from "../core/protocol/failure.ts";
import type { Message } from "../core/protocol/message/message.ts";
import type { ProviderName } from "../core/protocol/settings/role.ts";
import type { Limits } from "../core/schedule/situation.ts";
import type { Hold } from "../engine/holds.ts";
import type { Payer, Progress } from "../providers/launch.ts";
import type { Writer } from "../store/journal/writer.ts";
import { Arrivals } from "../store/rooms/arrivals.ts";
import { readPosted } from "../store/rooms/rooms.ts";
import { loadSettings, type Settings } from "../store/settings.ts";
import type { Workspace } from "../store/workspace.ts";
import type { Repo } from "../system/git/repo.ts";
import { guardKeys, keyReferences } from "./keys.ts";
import type { Remote } from "./remote.ts";
import { RunState } from "./run-state.ts";

/** What a run tells whoever is watching it. */
export type RunEvent =
  | { kind: "committed"; commit: Commit; before: State; after: State }
  /** Before a provider's first turn. */
  | { kind: "terms"; provider: ProviderName; payer: Payer; limits: Limits }
  /** `worker` is set for a turn on another machine, and `queued` while a turn waits for one. */
  | { kind: "progress"; turn: Turn; progress: Progress; worker?: string; queued?: boolean }
  /** The bot began or ended a check or a set-up. */
  | { kind: "bot-busy"; label: string; busy: boolean }
  /** `setup` and the checks on the untouched code. `late` has outlasted its minute, and `held` has blocked a task. */
  | { kind: "preflight"; stage: "began"; checks: string[] }
  | { kind: "preflight"; stage: "passed" | "late" | "held" }
  | { kind: "waiting"; for: "user" | "message" | "provider" | "github"; until?: number }
  | { kind: "held"; holds: Record<string, Hold> }
  | { kind: "note"; text: string };

/** What the parts of the engine share: the writer, and the workspace as it was last looked at. */
export class Context {
  readonly workspace: Workspace;
  readonly arrivals: Arrivals;
  readonly run = new RunState();
  /** When a file that was still being written is worth another look. */
  unsettledUntil?: number;
  /** Throws a `Failure` for a changed set-up that must not be used. */
  vet?: (changed: Settings) => Promise<void>;
  remote?: Remote;
  /** A run does this before a turn edits anything. `folder` has the files that the turn starts from. */
  beforeWork?: (turn: Turn, folder: string, signal: AbortSignal) => Promise<void>;
  /** A fold has written a role since the last look. */
  outdated = false;
  private posted: Posted[] = [];
  private planned?: { from: State; fold: Fold };
  private settingsFault?: string;

  constructor(
    readonly writer: Writer,
    public settings: Settings,
    readonly repo: Repo | undefined,
    readonly emit: (event: RunEvent) => void,
  ) {
    this.workspace = writer.workspace;
    this.arrivals = new Arrivals(this.workspace);
    guardKeys(keyReferences(settings));
  }

  get state(): State {
    return this.writer.state;
  }

  /** Reads the roles, the config and the rooms again. */
  async refresh(): Promise<void> {
    this.outdated = false;
    await this.reloadSettings();
    const scan = await this.arrivals.settled(() => this.state);
    this.posted = scan.posted;
    this.unsettledUntil = scan.unsettledUntil;
    this.planned = undefined;
  }

  preview(): Fold {
    if (this.planned?.from !== this.state) {
      this.planned = { from: this.state, fold: planFold(this.state, this.settings.team, this.posted, Date.now()) };
    }
    return this.planned.fold;
  }

  /** Commits the preview, and with it the events that are given. */
  fold(...more: Commit["events"]): void {
    const fold = this.preview();

    this.writer.fold(fold, more);
    this.outdated ||= fold.events.some((event) => event.kind === "file-written" && event.path.endsWith("/role.md"));
    const folded = new Set(fold.files);
    this.posted = this.posted.filter((posted) => !folded.has(posted));
    this.planned = undefined;
  }

  /** What a headless turn has sent. The bot holds it until the turn is over. */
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
  private async reloadSettings(): Promise<void> {
    try {
      const settings = loadSettings(this.workspace);
      await this.vet?.(settings);
      this.settings = settings;
      guardKeys(keyReferences(settings));
      this.settingsFault = undefined;
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      if (this.settingsFault !== error.message)
        this.note(`${error.message} Until that is mended, the run keeps the earlier settings.`);
      this.settingsFault = error.message;
    }
  }
}
