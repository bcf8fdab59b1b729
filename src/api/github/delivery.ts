import { workOf } from "../../core/board/state.ts";
import { Failure } from "../../core/protocol/failure.ts";
import { formatDuration } from "../../core/protocol/text/amounts.ts";
import type { RunPlan } from "../../core/schedule/situation.ts";
import { redact } from "../../system/secrets/redact.ts";
import type { Context } from "../../turns/context.ts";
import { retryDelay, Unavailable } from "./client.ts";
import { Follower } from "./follower.ts";
import { isUnderWay, pullRecords } from "./record.ts";

/** The polling interval is short after any activity, and backs off while nothing happens. */
const POLL_MS = { first: 2000, last: 60_000, growth: 1.4 };
/** Without `--watch`, a run gives up on a long outage. */
const GIVE_UP = { failures: 6, waitMs: 15 * 60_000 };

interface Schedule {
  follower: Follower;
  due: number;
  gap: number;
  failures: number;
  /** How many revisions the goal had when it was last tried. */
  tried?: number;
}

/** Delivers a run's goals as pull requests, and with `watch` follows them. It acts only while no turn is under way. */
export class Delivery {
  private readonly schedules = new Map<string, Schedule>();

  constructor(
    private readonly context: Context,
    private readonly plan: RunPlan,
    private readonly watch: boolean,
    /** Sends the user a notification. */
    private readonly notify: (occasion: "needs-you" | "finished", text: string) => void,
  ) {}

  /** Does what is due. Returns the time at which to be called again, if the run is to wait for that. */
  async whenIdle(goesOn: boolean): Promise<number | undefined> {
    const times: number[] = [];
    for (const schedule of this.inScope()) {
      const { goal } = schedule.follower.record;
      const revisions = workOf(this.context.state, goal).revisions?.length ?? 0;
      // Deliver newly finished work at once, unless a failed request is backing off.
      const isNew = schedule.follower.isOwed && schedule.tried !== revisions && schedule.failures === 0;
      if (schedule.follower.isOwed) schedule.tried = revisions;
      if (isNew || schedule.due <= Date.now()) await this.step(schedule, this.watch && goesOn);
      if (isUnderWay(schedule.follower.record) && Number.isFinite(schedule.due)) times.push(schedule.due);
    }
    return times.length > 0 && goesOn ? Math.min(...times) : undefined;
  }

  /** Whether a goal of this run could not be delivered, or its pull request was closed without a merge. */
  get fellShort(): boolean {
    return [...this.schedules.values()].some(
      ({ follower: { record } }) => record.held || record.pull?.state === "closed",
    );
  }

  private inScope(): Schedule[] {
    const { context, plan, schedules } = this;
    const { state, repo, workspace } = context;
    const goals = plan.scope.map((id) => workOf(state, id).root ?? id);
    return pullRecords(workspace).flatMap((record) => {
      const status = state.tasks.get(record.goal)?.status ?? "cancelled";
      if (!repo || status === "cancelled" || !isUnderWay(record)) return [];
      const follower = schedules.get(record.goal)?.follower ?? new Follower(context, repo, record);
      // A command that joined the run may have changed it.
      const isAllowedNow = record.workflowsAllowed && !follower.record.workflowsAllowed;
      follower.record = record;
      const wanted = goals.length > 0 ? goals.includes(record.goal) : this.watch || follower.isOwed;
      if (!wanted) return [];
      const schedule = schedules.get(record.goal) ?? { follower, due: 0, gap: POLL_MS.first, failures: 0 };
      if (isAllowedNow) schedule.due = 0;
      schedules.set(record.goal, schedule);
      return [schedule];
    });
  }

  private async step(schedule: Schedule, watch: boolean): Promise<void> {
    const { follower } = schedule;
    const { goal, pull: before } = follower.record;
    try {
      const happened = await follower.step(watch);
      schedule.gap = happened ? POLL_MS.first : Math.min(schedule.gap * POLL_MS.growth, POLL_MS.last);
      schedule.failures = 0;
      const { pull, held } = follower.record;
      if (held) follower.save({ held: undefined });
      if (this.watch && pull && !before) this.notify("finished", `${goal} has a pull request: ${pull.url}`);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      if (error instanceof Unavailable && this.waitOut(schedule, error)) return;
      const held = redact(error.message);
      if (held !== follower.record.held) this.context.note(`${goal}: ${held}`);
      if (held !== follower.record.held && this.watch) this.notify("needs-you", `${goal}: ${held}`);
      follower.save({ held });
      schedule.gap = Math.min(schedule.gap * 2, POLL_MS.last);
    }
    // Keep polling only if there is a pull request to watch.
    schedule.due = watch && follower.record.pull ? Date.now() + schedule.gap : Number.POSITIVE_INFINITY;
  }

  private waitOut(schedule: Schedule, error: Unavailable): boolean {
    const delay = retryDelay(error, ++schedule.failures);
    if (!this.watch && (schedule.failures >= GIVE_UP.failures || delay > GIVE_UP.waitMs)) return false;
    this.context.note(`${redact(error.message)} It is tried again in ${formatDuration(delay)}.`);
    schedule.due = Date.now() + delay;
    return true;
  }
}
