import { randomBytes } from "node:crypto";
import { rmSync } from "node:fs";
import type { Turn } from "../../board/state.ts";
import { findAgent } from "../../board/team.ts";
import { Stopped } from "../../engine/gates/check.ts";
import { type Site, siteOf } from "../../engine/sites/site.ts";
import { commitMessage, isolation, readyWorktree, SetupFailed } from "../../engine/sites/worktree.ts";
import type { Conversation } from "../../engine/turn/conversation.ts";
import { wordless } from "../../engine/turn/conversation.ts";
import type { TurnJob } from "../../engine/turn/job.ts";
import { transcriptPath } from "../../engine/turn/launch.ts";
import { holderPath } from "../../engine/turn/sessions.ts";
import { commitWork } from "../../git/commit-work.ts";
import { git } from "../../git/run.ts";
import { Failure } from "../../protocol/failure.ts";
import { isReport } from "../../protocol/message/message.ts";
import { NO_SPEND, type Outcome } from "../../protocol/outcome.ts";
import { redact, redactor } from "../../providers/access/secrets.ts";
import { STARTING } from "../../providers/output/tally.ts";
import { appendTranscript, recoverFromTranscript } from "../../providers/output/transcript.ts";
import { readJson, readText, replaceFile, writeJson } from "../../workspace/files/files.ts";
import { agentNamed } from "../../workspace/setup.ts";
import { jobRef } from "../git-remote.ts";
import { pack } from "../parcel.ts";
import { type Parcel, type Report, type TurnOrder, type TurnResult, turnResultSchema } from "../wire.ts";
import { BLAME, type Ended, isToBlame, RemoteJob, type Ticket } from "./job.ts";
import type { Link } from "./link.ts";
import { postMail } from "./post-mail.ts";
import { letterFiles, turnSnapshot } from "./snapshot.ts";
import { hasCommitHooks, takeWork } from "./take-work.ts";

/** One turn on a worker, from the run's side. */
export class RemoteTurn {
  private readonly turn: Turn;
  private readonly task: string;
  private readonly signal: AbortSignal;
  private readonly told: Parcel = [];
  private transcriptBegun = false;

  constructor(
    private readonly link: Link,
    private readonly job: TurnJob,
  ) {
    this.turn = job.turn;
    this.task = job.turn.task ?? "";
    this.signal = job.ending.signal;
  }

  async take(site: Site, prompt: string): Promise<Conversation> {
    const { link, turn, signal } = this;
    const { context, remote, source, pool, patience } = link;
    const { workspace } = context;
    const id = `turn-${randomBytes(8).toString("hex")}`;
    const snapshot = turnSnapshot(link, turn);
    const code = await this.commitSite(site);
    const prefer = readText(holderPath(workspace, turn.agent));
    const onWait = (activity: string): void =>
      context.emit({ kind: "progress", turn, queued: true, progress: { activity, spend: NO_SPEND } });
    try {
      await patience.withRemote(() => remote.push(code.commit, jobRef(source, id, "in")), signal);
      const need = { role: agentNamed(context.setup, turn.agent), prefer, signal, onWait };
      const [ticket, ended] = await pool.withWorker(need, async (worker) => {
        const ticket: Ticket = { job: id, lane: "turns", worker };
        writeJson(this.ticketPath, ticket);
        this.hear(ticket, { kind: "progress", activity: STARTING, spend: NO_SPEND });
        const order: TurnOrder = {
          ...{ ...snapshot, ...code, turn: turn.id, agent: turn.agent, prompt: redact(prompt) },
          paths: { workspace: workspace.root, cwd: site.cwd },
          conflicts: !!site.conflicts?.length,
          resume: worker.id === prefer,
        };
        return [ticket, await this.follow(ticket, order)] as const;
      });
      return await this.close(ticket, ended, site.cwd);
    } catch (error) {
      // What it had spent still counts.
      if (!(error instanceof Failure)) throw error;
      return this.cutOff(
        error instanceof Stopped ? { kind: "interrupted" } : { kind: "unusable", detail: error.message },
      );
    } finally {
      rmSync(this.ticketPath, { force: true });
      link.forget(id);
    }
  }

  /** Stops the job of a turn that a killed run left open, and takes in what it has done. */
  async recall(): Promise<Conversation | undefined> {
    const ticket = readJson<Ticket & { ended?: Ended<TurnResult> }>(this.ticketPath);
    const site = siteOf(this.link.context.workspace, this.turn.id);
    if (!ticket || !site) return undefined;
    try {
      return await this.close(ticket, ticket.ended ?? (await this.follow(ticket)), site.cwd);
    } catch (error) {
      if (error instanceof Failure) return undefined;
      throw error;
    } finally {
      rmSync(this.ticketPath, { force: true });
    }
  }

  private get ticketPath(): string {
    return this.link.context.workspace.local("turns", `${this.turn.id}.ticket.json`);
  }

  /** A merge with the goal's branch may be under way in the worktree, conflicts and all. */
  private async commitSite({ cwd }: Site): Promise<Pick<TurnOrder, "commit" | "base">> {
    const { context, repo } = this.link;
    await commitWork(repo, cwd, { message: commitMessage(context, this.task), author: this.turn.agent, hooks: false });
    const { goal } = isolation(context, this.task);
    const [commit, base] = await Promise.all([git(cwd, ["rev-parse", "HEAD"]), git(cwd, ["merge-base", "HEAD", goal])]);
    return { commit, base };
  }

  private async follow(ticket: Ticket, order?: TurnOrder): Promise<Ended<TurnResult>> {
    const { context } = this.link;
    const told = (): Parcel => {
      const files = this.job.takeTold().flatMap((file) => letterFiles(context.workspace, file).slice(0, 1));
      for (const file of files) this.told.push(...pack([file], (text) => context.note(text)));
      return this.told;
    };
    const hear = (report: Report): void => this.hear(ticket, report);
    const watcher = { schema: turnResultSchema, signal: this.signal, told, hear };
    const ended = await new RemoteJob(this.link, ticket, watcher, order).run();
    // Redis no longer has the result, and fetching the work may take a while.
    writeJson(this.ticketPath, { ...ticket, ended });
    return ended;
  }

  private hear({ worker }: Ticket, report: Report): void {
    const { context } = this.link;
    const path = transcriptPath(context.workspace, this.turn.id);
    if (report.kind === "progress")
      context.emit({ kind: "progress", turn: this.turn, worker: worker.name, progress: report });
    else if (report.kind === "note") context.note(`On ${worker.name}: ${report.text}`);
    else {
      // A job that is recalled tells it all again.
      if (!this.transcriptBegun) replaceFile(path, "");
      this.transcriptBegun = true;
      appendTranscript(path, report.entries, redactor());
    }
  }

  private async close(ticket: Ticket, ended: Ended<TurnResult>, cwd: string): Promise<Conversation> {
    const { link, turn, signal } = this;
    const { context, pool } = link;
    const { job, worker } = ticket;
    const lost = (why: string): Conversation => {
      if (!signal.aborted) context.note(`${turn.agent}'s turn on ${this.task} goes back on the queue: ${why}.`);
      this.job.stop(why);
      return { ...this.cutOff({ kind: "interrupted" }), worker: worker.name };
    };
    if (isToBlame(link, this.task, ended))
      return { ...this.cutOff({ kind: "crashed", detail: BLAME }), worker: worker.name };
    if (ended.kind === "lost") return lost(ended.why);

    const { conversation, commit, files } = ended.result;
    const recorded = context.state.turns.get(ended.result.turn);
    const isOwn = recorded?.id === turn.id && !recorded.end;
    if (!isOwn || (commit && !(await takeWork(link, { job, commit, cwd }, signal)))) {
      const why = isOwn ? "pushed no work that can be used" : "answered for another turn";
      pool.bar(worker, why);
      return lost(`worker ${worker.name} ${why}`);
    }
    // From here on a later run must not post them again.
    rmSync(this.ticketPath, { force: true });
    postMail(context, turn, files);
    replaceFile(holderPath(context.workspace, turn.agent), worker.id);
    await context.look();
    if (context.sentIn(turn).some(isReport)) await this.readyHooks();

    const heard = conversation.heard.filter((file) => this.told.some(({ path }) => path === `chatrooms/${file}`));
    return { ...conversation, outcome: this.outcomeOf(ticket, conversation.outcome), heard, worker: worker.name };
  }

  /** Logins are each worker's own, so one that has expired stops only that worker while there are others. */
  private outcomeOf({ worker }: Ticket, outcome: Outcome): Outcome {
    const { context, pool } = this.link;
    if (outcome.kind === "interrupted") this.job.stop(`worker ${worker.name} stopped it`);
    if (outcome.kind !== "login" && outcome.kind !== "unusable") return outcome;
    const detail = `On worker ${worker.name}: ${outcome.detail}`;
    const role = findAgent(context.setup.agents, this.turn.agent);
    if (outcome.kind === "unusable" || !role || pool.fit(role).every(({ id }) => id === worker.id))
      return { ...outcome, detail };
    pool.bar(worker, `is not logged in to ${role.provider}`, role.provider);
    context.note(`${detail} It gets no more ${role.provider} turns until it is started again.`);
    this.job.stop(`worker ${worker.name} was not logged in`);
    return { kind: "interrupted" };
  }

  /** A hook that misses what `setup` failed to make says so itself. */
  private async readyHooks(): Promise<void> {
    const { context, repo } = this.link;
    if (!context.setup.config.setup || !(await hasCommitHooks(repo))) return;
    const { name, goal } = isolation(context, this.task);
    const worktree = { name: this.turn.agent, branch: name, from: goal };
    await readyWorktree(context, worktree, new AbortController().signal).catch((error) => {
      if (!(error instanceof SetupFailed)) throw error;
    });
  }

  private cutOff(outcome: Outcome): Conversation {
    const { spend } = recoverFromTranscript(transcriptPath(this.link.context.workspace, this.turn.id));
    return wordless(outcome, spend);
  }
}
