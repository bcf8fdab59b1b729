import { alert } from "../../core/board/event.ts";
import { block } from "../../core/board/gates.ts";
import { memberOf, RECRUITER } from "../../core/board/team.ts";
import { USER } from "../../core/protocol/message/message.ts";
import { isModel, isPerson } from "../../core/protocol/settings/abilities.ts";
import type { SandboxGrant } from "../../core/protocol/settings/sandbox.ts";
import { agendaOf } from "../../core/schedule/agenda.ts";
import { goalBranch, placeOf } from "../../core/schedule/place.ts";
import type { DueTurn, RunPlan, Step } from "../../core/schedule/situation.ts";
import { filesToCopy } from "../../system/git/copy-files.ts";
import { dirtyFiles } from "../../system/git/repo.ts";
import { describeUnavailable, sandboxSupport } from "../../system/sandbox/support.ts";
import { Stopped } from "../../turns/bot-command.ts";
import type { Context } from "../../turns/context.ts";
import { readyBranches } from "../../turns/folders/goal-branch.ts";
import { wantsSandbox } from "../../turns/permissions.ts";
import { AgentProbes } from "./agent-probes.ts";
import { describeObstacle, type Obstacle, outsideGrant, outsideQuestion, startFailure } from "./obstacle.ts";
import { planTrial } from "./plan-trial.ts";
import { tryChecks } from "./trial.ts";

const LONGEST_HOLD_MS = 60_000;

export interface PreflightOptions {
  plan: RunPlan;
  /** Whether new goal branches take these uncommitted files along. */
  takesChanges(files: string[]): Promise<boolean>;
  /** Asks whether something may run outside the sandbox, and records a yes. Only set when someone is there. */
  askOutside?(question: string, grant: SandboxGrant): Promise<boolean>;
  /** The start screen has said whether the sandbox works. */
  sandboxShown?: boolean;
  /** How long a first turn waits for the checks. */
  preflightMs?: number;
}

/** `again`: something changed, so the scheduler must choose again. `wait`: wait for `onChange`. */
export type Clearance = "clear" | "again" | "wait";

/** `late` has exceeded its time limit, and continues in parallel with the turns. */
type Trial =
  | { kind: "running" | "late" | "passed" }
  | { kind: "stopped"; obstacle: Obstacle }
  | { kind: "failed"; error: unknown };

/**
 * Verifies logins, the goal's branch, `setup` and the checks before the first paid turn of an agent or goal. It runs
 * lazily, so an idle run starts no process.
 */
export class Preflight {
  readonly agents: AgentProbes;
  /** By goal branch. Work in place has one for the run. */
  private readonly trials = new Map<string, Trial>();
  private readonly running = new Set<Promise<void>>();
  private readonly ending = new AbortController();
  /** Once set, an obstacle blocks only its own goal instead of ending the run. */
  private underWay = false;
  private sandboxNoted = false;

  constructor(
    private readonly context: Context,
    private readonly options: PreflightOptions,
    private readonly onChange: () => void,
  ) {
    this.agents = new AgentProbes(context, options.plan);
  }

  async clears(step: Extract<Step, { kind: "turn" }>): Promise<Clearance> {
    const { context } = this;
    const { plan, takesChanges } = this.options;
    const { task } = step.owed;
    if (!(await this.agents.isProbed(step))) return "again";
    if (task && (await readyBranches(context, task, plan, takesChanges))) return "again";
    const first = this.firstTask(step.owed);
    if (first) this.noteNoSandbox(step.owed.agent);
    const clearance = first ? await this.clearsChecks(first) : "clear";
    this.underWay ||= clearance === "clear" && step.owed.agent !== RECRUITER;
    return clearance;
  }

  /** What would otherwise be checked or asked when it is first needed. */
  async checkUpFront(): Promise<void> {
    const { settings, repo } = this.context;
    await this.agents.checkEveryone();
    const { worktrees, scope = [] } = this.options.plan;
    if (!repo || worktrees?.isolate === "nobody") return;
    // Only a new branch can take uncommitted changes along.
    const { state } = this.context.store.preview();
    if (scope.length > 0 && scope.every((id) => worktrees?.unlanded.has(goalBranch(state, id)))) return;
    const dirty = await dirtyFiles(repo, await filesToCopy(repo, settings.config.copy));
    if (dirty.length > 0) await this.options.takesChanges(dirty);
  }

  /** Once the run has slept, assume that the user has left. */
  noteIdle(): void {
    this.underWay = true;
  }

  async close(): Promise<void> {
    this.ending.abort();
    await Promise.all(this.running);
  }

  /** The task that this turn works on or leads to. Undefined if the turn needs no preflight. */
  private firstTask({ agent, kind, task }: DueTurn): string | undefined {
    const { context } = this;
    const { state } = context.store.preview();
    // Skip preflight while the recruiter is proposing a team: nobody has agreed to running the project's code yet.
    if (context.remote || agent === RECRUITER || kind === "review" || isPerson(memberOf(state.team, agent)))
      return undefined;
    const ahead = task ? [] : agendaOf(state, this.options.plan.scope).open;
    const id = task ?? ahead.find(({ assignee }) => !assignee || !isPerson(memberOf(state.team, assignee)))?.id;
    return id && state.tasks.get(id)?.status !== "blocked" && context.state.tasks.has(id) ? id : undefined;
  }

  /** Warns once, and only for an agent that would have been sandboxed. */
  private noteNoSandbox(agent: string): void {
    const { config, team } = this.context.settings;
    const runsCode = isModel(memberOf(team, agent)) || Object.keys(config.checks).length > 0 || !!config.setup;
    if (this.sandboxNoted || this.options.sandboxShown || !runsCode || !wantsSandbox(config)) return;
    this.sandboxNoted = true;
    const support = sandboxSupport();
    if (support.kind === "unavailable")
      this.context.note(
        `${describeUnavailable(support)} Agents use permissions: edit, and checks run with your rights.`,
      );
  }

  private async clearsChecks(task: string): Promise<Clearance> {
    const { context } = this;
    const { plan, takesChanges } = this.options;
    const { state } = context.store.preview();
    const place = placeOf(state, task, plan);
    if (place === "scratch") return "clear";
    const key = place === "worktree" ? goalBranch(state, task) : place;
    const trial = this.trials.get(key);
    if (!trial) {
      await readyBranches(context, task, plan, takesChanges);
      await this.begin(key, task, place === "worktree" ? key : undefined);
      return "again";
    }
    if (trial.kind === "failed") throw trial.error;
    if (trial.kind !== "stopped") return trial.kind === "running" ? "wait" : "clear";
    this.trials.delete(key);
    await this.meet(trial.obstacle, task);
    return "again";
  }

  private async begin(key: string, task: string, goal?: string): Promise<void> {
    const { context } = this;
    const todo = await planTrial(context, task, goal);
    this.trials.set(key, { kind: todo ? "running" : "passed" });
    if (!todo) return;
    const record = (trial: Trial): void => {
      this.trials.set(key, trial);
      this.onChange();
    };
    context.emit({ kind: "preflight", stage: "began", checks: todo.checks.map(({ name }) => name) });
    const timer = setTimeout(() => {
      context.emit({ kind: "preflight", stage: "late" });
      record({ kind: "late" });
    }, this.options.preflightMs ?? LONGEST_HOLD_MS);
    const isLate = (): boolean => this.trials.get(key)?.kind === "late";
    const done = tryChecks(context, todo.checks, todo.where, this.ending.signal)
      .then((obstacle) => {
        if (isLate()) return obstacle && this.warn(obstacle);
        if (!obstacle) context.emit({ kind: "preflight", stage: "passed" });
        record(obstacle ? { kind: "stopped", obstacle } : { kind: "passed" });
      })
      // A late error can be ignored, as the gate that runs the same check will hit it again.
      .catch((error) => (isLate() || error instanceof Stopped ? undefined : record({ kind: "failed", error })))
      .finally(() => {
        clearTimeout(timer);
        this.running.delete(done);
      });
    this.running.add(done);
  }

  /** Handles an obstacle. Returns if the checks should be retried or the task was blocked, and otherwise throws. */
  private async meet(obstacle: Obstacle, id: string): Promise<void> {
    const { context } = this;
    const grant = outsideGrant(obstacle);
    if (grant && !this.underWay && (await this.options.askOutside?.(outsideQuestion(obstacle), grant)))
      return context.store.refresh();
    const task = context.state.tasks.get(id);
    if (!this.underWay || !task) throw startFailure(obstacle);
    context.emit({ kind: "preflight", stage: "held" });
    context.store.commit(block(context.state, task, { kind: "fault", text: describeObstacle(obstacle) }));
  }

  /** Only warns about a late obstacle: the user has left, and unverified work is better than none. */
  private warn(obstacle: Obstacle): void {
    const text = describeObstacle(obstacle);
    this.context.note(text);
    this.context.store.commit([alert(USER, text)]);
  }
}
