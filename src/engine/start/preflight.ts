import { changeWork } from "../../board/event.ts";
import { workOf } from "../../board/state.ts";
import { staffOf } from "../../board/team.ts";
import { castOf } from "../../board/workflow/cast.ts";
import { filesToCopy } from "../../git/copy-files.ts";
import { dirtyFiles } from "../../git/repo.ts";
import { Failure } from "../../protocol/failure.ts";
import { DEFAULT_BUDGET_USD } from "../../protocol/settings/config.ts";
import type { Probe } from "../../providers/launch.ts";
import { goalBranch, isIsolated, taskBranch } from "../../schedule/place.ts";
import type { Orders, Step } from "../../schedule/situation.ts";
import { agentNamed } from "../../workspace/setup.ts";
import type { Context } from "../context.ts";
import { remoteFor } from "../remote.ts";
import { goalIsReady, readyGoal } from "../sites/goal-branch.ts";
import { Fitness } from "./fitness.ts";

/** What has to hold before the first turn of an agent or a goal. It is left until then, so an idle run starts nothing. */
export class Preflight {
  private readonly done = new Set<string>();
  private readonly fitness: Fitness;

  constructor(
    private readonly context: Context,
    private readonly orders: Orders,
    private readonly takesChanges: (files: string[]) => Promise<boolean>,
  ) {
    this.fitness = new Fitness(context.workspace);
  }

  /** False if it had to do something first. The limits may have changed then, so the step is to be chosen again. */
  async clears({ owed, place }: Extract<Step, { kind: "turn" }>): Promise<boolean> {
    const { task = "" } = owed;
    const { state } = this.context.preview();
    const goal = task && isIsolated(state, task, this.orders) ? goalBranch(state, task) : undefined;
    const remote = remoteFor(this.context, { ...owed, place });
    // Workers come and go, so who pays there is asked before every turn.
    if (remote && this.agreeTerms(owed.agent, { payer: remote.payer(owed.agent) })) return false;
    // A role that a workflow's last stage cannot do without is to fail before the first is paid for.
    const needed = remote ? [] : [owed.agent, ...(this.context.remote ? [] : castOf(state, task))];
    const unchecked = needed.find((agent) => !this.done.has(this.setUpOf(agent)));
    if (unchecked) await this.checkAgent(unchecked);
    else if (goal && !goalIsReady(this.context, goal)) await readyGoal(this.context, goal, this.takesChanges);
    else if (goal && place === "scratch" && !workOf(state, task).branch)
      this.context.writer.commit([changeWork(task, { branch: { name: taskBranch(task), goal } })]);
    else return true;
    return false;
  }

  async foresee(): Promise<void> {
    const { setup, repo } = this.context;
    for (const agent of staffOf(setup.team))
      if (!remoteFor(this.context, { agent, kind: "execute", place: "worktree" })) await this.checkAgent(agent);
    const dirty =
      repo && this.orders.worktrees?.always ? await dirtyFiles(repo, await filesToCopy(repo, setup.config.copy)) : [];
    if (dirty.length > 0) await this.takesChanges(dirty);
  }

  private async checkAgent(agent: string): Promise<void> {
    const setUp = this.setUpOf(agent);
    const found = await this.fitness.of(this.context.setup, agent);
    if (found.kind !== "unusable") this.agreeTerms(agent, found);
    // A fault that an edit brings into a live run is left to the agent's turn, so that the others go on.
    else if (!this.done.has(agent)) throw new Failure(`${agent} cannot take a turn: ${found.detail}`);
    this.done.add(agent).add(setUp);
  }

  /** A role that is changed in a live run may change who pays. */
  private setUpOf(agent: string): string {
    const { setup } = this.context;
    const { provider, env } = agentNamed(setup, agent);
    return JSON.stringify([agent, provider, env, setup.config.providers[provider]?.env]);
  }

  /** True if they are new to this run. */
  private agreeTerms(agent: string, found: Omit<Extract<Probe, { kind: "ready" }>, "kind">): boolean {
    const { setup, emit } = this.context;
    const { provider } = agentNamed(setup, agent);
    // Claude Code is the one provider that reports dollars. On a subscription they are not what the user pays.
    if (provider === "claude" && found.payer === "api-key") this.orders.limits.usd ??= DEFAULT_BUDGET_USD;
    const terms = `${provider} ${found.payer}`;
    if (this.done.has(terms)) return false;
    emit({ kind: "terms", provider, payer: found.payer, limits: this.orders.limits });
    if (found.note) this.context.note(found.note);
    this.done.add(terms);
    return true;
  }
}
