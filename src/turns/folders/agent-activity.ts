// An agent changes files only through its tools. A file in the project's folder that changed only while the model was
// thinking is therefore someone else's edit. Whatever is in doubt stays the turn's.
import { basename, join } from "node:path";
import type { Provider, ProviderEvent } from "../../providers/provider.ts";
import { changedAt } from "../../system/git/others-changes.ts";
import { type Repo, status } from "../../system/git/repo.ts";

/** How far a tool's effects may be from the events that report its start and its end. */
const [BEFORE_CALL_MS, AFTER_RESULT_MS] = [1000, 100];
const TICK_MS = 200;

/** Follows the events of one turn. */
export class AgentActivity {
  /** The times between a tool's result and the model's next answer. */
  private readonly pauses: [from: number, to: number][] = [];
  private pausedAt?: number;
  private openCalls = 0;
  private ranCommand = false;
  /** Something of the agent's may be writing at any time from now on. */
  private unbounded = false;
  /** The inputs of its writing tools, and the files that were found changed after its commands. */
  private inputs = "";
  private readonly touched = new Set<string>();
  private blind = false;
  private scans = Promise.resolve();
  /** An event may have waited in its pipe while this process was busy, but not since before the last tick but one. */
  private ticks = [0, 0];
  private readonly timer = setInterval(() => this.tick(), TICK_MS).unref();

  constructor(
    private readonly repo: Repo,
    private readonly beganAt: number,
    private readonly effectOf: NonNullable<Provider["effectOf"]>,
  ) {}

  hear(event: ProviderEvent): void {
    if (event.kind === "text" || event.kind === "tool-call") this.endPause();
    if (event.kind === "tool-call") this.beginCall(event.tool, JSON.stringify(event.input));
    if (event.kind !== "tool-result") return;
    // A command that times out is moved to the background.
    this.unbounded ||= this.ranCommand && /\bbackground\b/i.test(event.text);
    if (--this.openCalls !== 0 || this.unbounded) return;
    this.pausedAt = Date.now() + AFTER_RESULT_MS;
    if (this.ranCommand) this.scans = this.scans.then(() => this.noteTouched());
    this.ranCommand = false;
  }

  /** Ends the watch. Gives the test of whether a file, named from the top, was changed by others alone. */
  async close(): Promise<(file: string) => boolean> {
    clearInterval(this.timer);
    await this.scans;
    return (file) =>
      !this.blind && this.changedInPause(file) && !this.touched.has(file) && !this.inputs.includes(basename(file));
  }

  private tick(): void {
    this.ticks = [this.ticks[1] ?? 0, Date.now()];
  }

  private endPause(): void {
    if (this.pausedAt) this.pauses.push([this.pausedAt, (this.ticks[0] ?? 0) - BEFORE_CALL_MS]);
    this.pausedAt = undefined;
  }

  private beginCall(tool: string, input: string): void {
    this.openCalls++;
    const effect = this.effectOf(tool, input);
    if (effect === "reads") return;
    this.inputs += input;
    this.ranCommand ||= effect === "runs";
    this.unbounded ||= effect === "detaches";
  }

  /** A file keeps only the time of its last change, so a later edit of the user's would hide the command's. */
  private async noteTouched(): Promise<void> {
    const changed = await status(this.repo.top, this.repo.leftOut).catch(() => undefined);
    this.blind ||= !changed;
    for (const file of changed?.files ?? []) if (this.mayBeNew(file)) this.touched.add(file);
  }

  private mayBeNew(file: string): boolean {
    return changedAt(join(this.repo.top, file)) >= this.beganAt && !this.changedInPause(file);
  }

  private changedInPause(file: string): boolean {
    const at = changedAt(join(this.repo.top, file));
    return this.pauses.some(([from, to]) => from < at && at < to);
  }
}
