import { randomBytes } from "node:crypto";
import { rmSync } from "node:fs";
import { findAgent } from "../../core/board/team.ts";
import type { Turn } from "../../core/board/turn.ts";
import { Failure } from "../../core/protocol/failure.ts";
import { isReport } from "../../core/protocol/message/message.ts";
import { NO_SPEND, type Outcome } from "../../core/protocol/outcome.ts";
import { STARTING } from "../../providers/output/tally.ts";
import { appendTranscript, recoverFromTranscript } from "../../providers/output/transcript.ts";
import { agentNamed } from "../../store/settings.ts";
import { readJson, readText, replaceFile, writeJson } from "../../system/files/files.ts";
import { hasCommitHooks } from "../../system/git/folder/commit-hooks.ts";
import { headOf } from "../../system/git/places.ts";
import { git } from "../../system/git/run.ts";
import { redact, redactor } from "../../system/secrets/redact.ts";
import { Stopped } from "../../turns/bot-command.ts";
import type { Conversation } from "../../turns/conversation.ts";
import { emptyResult } from "../../turns/conversation.ts";
import { isolation } from "../../turns/folders/isolation.ts";
import { type WorkFolder, workFolderOf } from "../../turns/folders/work-folder.ts";
import { readyWorktree, SetupFailed } from "../../turns/folders/worktree.ts";
import type { TurnJob } from "../../turns/job.ts";
import { transcriptPath } from "../../turns/launch.ts";
import { holderPath } from "../../turns/sessions.ts";
import { pack } from "../file-transfer.ts";
import { jobRef } from "../git-remote.ts";
import { type FileBundle, type JobEvent, type TurnPayload, type TurnResult, turnResultSchema } from "../wire.ts";
import { type Ended, keepsLosingWorkers, REPEATED_LOSSES, RemoteJob, type Ticket } from "./job.ts";
import type { Link } from "./link.ts";
import { postMail } from "./post-mail.ts";
import { messageFiles, turnSnapshot } from "./snapshot.ts";
import { takeWork } from "./take-work.ts";

/** One turn on a worker, from the run's side. */
export class RemoteTurn {
  private readonly turn: Turn;
  private readonly task: string;
  private readonly signal: AbortSignal;
  private readonly told: FileBundle = [];
  private transcriptBegun = false;

  constructor(
    private readonly link: Link,
    private readonly job: TurnJob,
  ) {
    this.turn = job.turn;
    this.task = job.turn.task ?? "";
    this.signal = job.ending.signal;
  }

  async take(workFolder: WorkFolder, prompt: string): Promise<Conversation> {
    const { link, turn, signal } = this;
    const { context, remote, source, pool, outages } = link;
    const { workspace } = context;
    const id = `turn-${randomBytes(8).toString("hex")}`;
    const snapshot = turnSnapshot(link, turn);
    const code = await this.codeOf(workFolder);
    const prefer = readText(holderPath(workspace, turn.agent));
    const onWait = (activity: string): void =>
      context.emit({ kind: "progress", turn, queued: true, progress: { activity, spend: NO_SPEND } });
    try {
      await outages.withRemote(() => remote.push(code.commit, jobRef(source, id, "in")), signal);
      const request = { role: agentNamed(context.settings, turn.agent), prefer, signal, onWait };
      const [ticket, ended] = await pool.withWorker(request, async (worker) => {
        const ticket: Ticket = { job: id, lane: "turns", worker };
        writeJson(this.ticketPath, ticket);
        this.hear(ticket, { kind: "progress", activity: STARTING, spend: NO_SPEND });
        const payload: TurnPayload = {
          ...{ ...snapshot, ...code, turn: turn.id, agent: turn.agent, prompt: redact(prompt) },
          paths: { workspace: workspace.root, cwd: workFolder.cwd },
          conflicts: !!workFolder.conflicts?.length,
          resume: worker.id === prefer,
        };
        return [ticket, await this.follow(ticket, payload)] as const;
      });
      return await this.close(ticket, ended, workFolder.cwd);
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
    const workFolder = workFolderOf(this.link.context.workspace, this.turn.id);
    if (!ticket || !workFolder) return undefined;
    try {
      return await this.close(ticket, ticket.ended ?? (await this.follow(ticket)), workFolder.cwd);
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

  private async codeOf({ cwd }: WorkFolder): Promise<Pick<TurnPayload, "commit" | "base">> {
    const { repo, name, goal } = isolation(this.link.context, this.task);
    const commit = headOf(cwd) ?? name;
    return { commit, base: await git(repo.top, ["merge-base", commit, goal]) };
  }

  private async follow(ticket: Ticket, payload?: TurnPayload): Promise<Ended<TurnResult>> {
    const { context } = this.link;
    const told = (): FileBundle => {
      const files = this.job.takeTold().flatMap((file) => messageFiles(context.workspace, file).slice(0, 1));
      for (const file of files) this.told.push(...pack([file], (text) => context.note(text)));
      return this.told;
    };
    const hear = (report: JobEvent): void => this.hear(ticket, report);
    const watcher = { schema: turnResultSchema, signal: this.signal, told, hear };
    const ended = await new RemoteJob(this.link, ticket, watcher, payload).run();
    // Save the result in the ticket: Redis no longer has it, and fetching the work may take a while.
    writeJson(this.ticketPath, { ...ticket, ended });
    return ended;
  }

  private hear({ worker }: Ticket, report: JobEvent): void {
    const { context } = this.link;
    const path = transcriptPath(context.workspace, this.turn.id);
    if (report.kind === "progress")
      context.emit({ kind: "progress", turn: this.turn, worker: worker.name, progress: report });
    else if (report.kind === "note") context.note(`On ${worker.name}: ${report.text}`);
    else {
      // A recalled job resends its whole transcript, so start the file afresh.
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
    if (keepsLosingWorkers(link, this.task, ended))
      return { ...this.cutOff({ kind: "crashed", detail: REPEATED_LOSSES }), worker: worker.name };
    if (ended.kind === "lost") return lost(ended.why);

    const { conversation, commit, files } = ended.result;
    const recorded = context.state.turns.get(ended.result.turn);
    const isOwn = recorded?.id === turn.id && !recorded.end;
    if (!isOwn || (commit && !(await takeWork(link, { job, commit, cwd }, signal)))) {
      const why = isOwn ? "pushed no work that can be used" : "answered for another turn";
      pool.exclude(worker, why);
      return lost(`worker ${worker.name} ${why}`);
    }
    // Delete the ticket, so that a later run does not post the messages again.
    rmSync(this.ticketPath, { force: true });
    postMail(context, turn, files);
    replaceFile(holderPath(context.workspace, turn.agent), worker.id);
    await context.store.refresh();
    if (context.store.sentIn(turn).some(isReport)) await this.readyHooks();

    const heard = conversation.heard.filter((file) => this.told.some(({ path }) => path === `chatrooms/${file}`));
    return { ...conversation, outcome: this.outcomeOf(ticket, conversation.outcome), heard, worker: worker.name };
  }

  /** Logins are each worker's own, so one that has expired stops only that worker while there are others. */
  private outcomeOf({ worker }: Ticket, outcome: Outcome): Outcome {
    const { context, pool } = this.link;
    if (outcome.kind === "interrupted") this.job.stop(`worker ${worker.name} stopped it`);
    if (outcome.kind !== "login" && outcome.kind !== "unusable") return outcome;
    const detail = `On worker ${worker.name}: ${outcome.detail}`;
    const role = findAgent(context.settings.agents, this.turn.agent);
    if (outcome.kind === "unusable" || !role || pool.fit(role).every(({ id }) => id === worker.id))
      return { ...outcome, detail };
    pool.exclude(worker, `is not logged in to ${role.provider}`, role.provider);
    context.note(`${detail} It gets no more ${role.provider} turns until it is started again.`);
    this.job.stop(`worker ${worker.name} was not logged in`);
    return { kind: "interrupted" };
  }

  /**
   * Runs `setup` locally for the commit hooks. Its failure is ignored, as a hook that needs it will report its own
   * error.
   */
  private async readyHooks(): Promise<void> {
    const { context, repo } = this.link;
    if (!(await hasCommitHooks(repo))) return;
    const { name, goal } = isolation(context, this.task);
    const worktree = { name: this.turn.agent, branch: name, from: goal };
    await readyWorktree(context, worktree, new AbortController().signal).catch((error) => {
      if (!(error instanceof SetupFailed)) throw error;
    });
  }

  private cutOff(outcome: Outcome): Conversation {
    const { spend } = recoverFromTranscript(transcriptPath(this.link.context.workspace, this.turn.id));
    return emptyResult(outcome, spend);
  }
}
