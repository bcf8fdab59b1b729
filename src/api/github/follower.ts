import type { Event } from "../../core/board/event.ts";
import { finish } from "../../core/board/gates.ts";
import { workOf } from "../../core/board/state.ts";
import type { Revision } from "../../core/board/work.ts";
import { Failure } from "../../core/protocol/failure.ts";
import { BOT, USER } from "../../core/protocol/message/message.ts";
import { isFinished } from "../../core/protocol/task.ts";
import { oneLine } from "../../core/protocol/text/plain-text.ts";
import { heads, ownRecord } from "../../system/git/branches.ts";
import { markDelivered } from "../../system/git/land-goal.ts";
import { isAncestor, type Repo, resolveRef } from "../../system/git/repo.ts";
import type { Context } from "../../turns/context.ts";
import { send } from "../messages/send.ts";
import { paragraphs } from "../plans/plan.ts";
import { goalTasks } from "../report/goal-tasks.ts";
import { type GoalReport, goalReport } from "../report/report.ts";
import { resumeConversation, revisionMessage } from "../revise.ts";
import { fetchBranch, localBranch, othersCommits } from "./branch.ts";
import { failedChecks } from "./checks.ts";
import { GitHub } from "./client.ts";
import { answer, newComments, type RevisionRequest } from "./comments.ts";
import { findPull, openPull, pushGoal, updatePull } from "./publish.ts";
import { type PullRecord, writePullRecord } from "./record.ts";
import type { Pull } from "./schemas.ts";
import { Writers } from "./writers.ts";

/** Keeps one goal and its pull request in sync. Every step is idempotent. */
export class Follower {
  private readonly github: GitHub;
  private readonly writers: Writers;

  constructor(
    private readonly context: Context,
    private readonly repo: Repo,
    public record: PullRecord,
  ) {
    this.github = new GitHub(repo.top, record.repo.host);
    this.writers = new Writers(this.github, record.repo.name);
  }

  /** Whether the goal is done and not yet delivered to GitHub. */
  get isOwed(): boolean {
    return this.isDone && this.record.answered !== this.revisions.length;
  }

  /** Delivers what is finished and, with `watch`, takes up what GitHub asks for. True if anything happened. */
  async step(watch: boolean): Promise<boolean> {
    const { record } = this;
    if (!record.pull && !this.isDone) return false;
    const tip = await resolveRef(this.repo, heads(localBranch(record)));
    const pull = await findPull(this.github, record, tip);
    if (pull && pull.state !== "open") return this.close(pull);
    // The base may change: GitHub retargets a pull request whose base is merged, and so can a person.
    if (pull && pull.base.ref !== record.base) this.save({ base: pull.base.ref });
    if (!this.isDone) return false;
    if (this.isOwed || (tip && tip !== record.pushed)) return this.publish(tip, pull);
    return watch && !!pull && this.takeUp(pull);
  }

  save(changes: Partial<PullRecord>): void {
    this.record = { ...this.record, ...changes };
    writePullRecord(this.context.workspace, this.record);
  }

  private get isDone(): boolean {
    return this.context.store.preview().state.tasks.get(this.record.goal)?.status === "done";
  }

  private get revisions(): Revision[] {
    return workOf(this.context.state, this.record.goal).revisions ?? [];
  }

  private async publish(tip: string | undefined, existing?: Pull): Promise<boolean> {
    const { context, github, repo, revisions } = this;
    const { goal, pushed: before, answered = 0 } = this.record;
    if (!tip || tip === ownRecord(repo, localBranch(this.record))?.base) {
      this.save({ answered: revisions.length });
      throw new Failure(`${goal} has no work that waits on its branch, so there is nothing for a pull request.`);
    }
    const pushed = await pushGoal(repo, this.record, tip);
    if (pushed.kind === "behind") {
      const source = `push-${pushed.commit}`;
      if (this.seen.has(source))
        throw new Failure(
          `Nothing was pushed: ${this.record.head} has commits that ${goal} did not take in. Try again with: rounds revise ${goal} "take them in"`,
        );
      const words =
        "Someone has pushed to the pull request meanwhile. Their commits are merged into your folder. Resolve any conflict, keep their change, and report again.";
      return this.revise([{ source, subject: "Take in the commits pushed to the pull request", words }]);
    }
    this.save({ baseCommit: pushed.baseCommit });
    const report = await this.report();
    const pull = existing ?? (await openPull(github, this.record, report));
    this.save({ pull: { number: pull.number, url: pull.html_url, state: "open" } });
    if (existing) await updatePull(github, this.record, pull, report);
    await answer(
      github,
      this.record,
      pull,
      report,
      revisions.slice(answered),
      pushed.tip === before ? undefined : pushed.tip,
    );
    this.save({ pushed: pushed.tip, answered: revisions.length, workflowsAllowed: undefined });
    context.note(`${goal}: ${before ? "updated" : "opened"} ${pull.html_url}`);
    return true;
  }

  private async takeUp(pull: Pull): Promise<boolean> {
    const { github, record, seen } = this;
    const comments = await newComments(github, this.writers, record, pull, seen);
    // Just after a push, GitHub may still show the commit before it, with that commit's checks and conflicts.
    const isStale =
      pull.head.sha !== record.pushed && (await isAncestor(this.repo, pull.head.sha, record.pushed ?? ""));
    const faults = isStale
      ? []
      : [...(await this.conflict(pull)), ...(await failedChecks(github, record.repo.name, pull.head.sha, seen))];
    if (comments.length + faults.length === 0) return false;

    const isFromPerson = ({ sources = [] }: Revision): boolean =>
      sources.length === 0 || sources.some((source) => /^(?:review|line|comment)-/.test(source));
    const tries = this.revisions.length - 1 - this.revisions.findLastIndex(isFromPerson);
    if (comments.length === 0 && tries >= this.context.state.team.attempts)
      throw new Failure(
        `${faults[0]?.subject}, after ${tries} revisions in a row. Comment on the pull request, or: rounds revise ${record.goal} "what to do"`,
      );
    return this.revise([...comments, ...faults]);
  }

  private async conflict({ mergeable }: Pull): Promise<RevisionRequest[]> {
    const { repo, base, pushed = "" } = this.record;
    const commit = mergeable === false && (await fetchBranch(this.repo, repo.baseRemote, base));
    if (!commit || this.seen.has(`base-${commit}`) || (await isAncestor(this.repo, commit, pushed))) return [];
    const words = `The pull request conflicts with ${base}, which is now merged into your folder. Resolve the conflicts, keeping what both sides meant.`;
    return [{ source: `base-${commit}`, subject: `It conflicts with ${base}`, words, merge: commit }];
  }

  private get seen(): Set<string> {
    return new Set(this.revisions.flatMap(({ sources = [] }) => sources));
  }

  /** One message holds both the text and its sources, so they are recorded atomically. */
  private async revise(requests: RevisionRequest[]): Promise<true> {
    const { context, record } = this;
    const merge = [...(await othersCommits(this.repo, record)), ...requests.flatMap((request) => request.merge ?? [])];
    const subject = `${oneLine(requests[0]?.subject ?? "", 160)}${requests.length > 1 ? ` (and ${requests.length - 1} more)` : ""}`;
    const words = paragraphs(
      "This comes from the pull request. The body of your report is posted there as the answer, so answer each point in it.",
      ...requests.map((request) => request.words),
    );
    const message = revisionMessage(record.goal, { words, comments: requests.flatMap(({ comment }) => comment ?? []) });
    const sources = requests.map(({ source }) => source);
    send(
      context.workspace,
      { name: USER, vouched: true },
      { ...message, subject, sources, merge: merge.length > 0 ? merge : undefined },
    );
    resumeConversation(context.workspace, context.state, record.goal);
    context.note(`${record.goal} goes back to the team. ${subject}`);
    await context.store.refresh();
    context.store.fold();
    return true;
  }

  private async close(pull: Pull): Promise<true> {
    const { context, repo, record } = this;
    const isMerged = !!(pull.merged || pull.merged_at);
    const branch = localBranch(record);
    const tip = await resolveRef(repo, heads(branch));
    // Work that was finished after the merge has not been delivered, and goes on waiting on its branch.
    const isWhole = !!tip && (tip === record.pushed || tip === pull.head.sha);
    if (isMerged && isWhole) markDelivered(repo, branch, tip);
    if (isMerged) context.store.commit(this.closing());
    this.save({
      pull: { number: pull.number, url: pull.html_url, state: isMerged ? "merged" : "closed" },
      mergeCommit: (isMerged && pull.merge_commit_sha) || undefined,
      answered: isWhole ? this.revisions.length : record.answered,
    });
    const late = isMerged && tip && !isWhole ? ` Its last revision came too late, and waits on ${branch}.` : "";
    context.note(`${record.goal}: ${pull.html_url} was ${isMerged ? "merged" : "closed without a merge"}.${late}`);
    return true;
  }

  /** The events that close an open revision once the pull request is merged. */
  private closing(): Event[] {
    const { goal, tasks } = goalTasks(this.context.workspace, this.context.state, this.record.goal);
    const why = "its pull request was merged";
    return tasks
      .filter(({ status }) => !isFinished(status))
      .flatMap((task): Event[] => {
        const set = { blocked: null, status: task === goal ? undefined : ("cancelled" as const) };
        return [
          { kind: "task-changed", id: task.id, by: BOT, set, why },
          ...(task === goal ? finish(this.context.state, task, Date.now()) : []),
        ];
      });
  }

  private report(): Promise<GoalReport> {
    const { workspace, settings, state } = this.context;
    return goalReport(
      { workspace, settings, state, preview: this.context.store.preview() },
      this.repo,
      this.record.goal,
    );
  }
}
