import { staffOf } from "../../core/board/team.ts";
import { castOf } from "../../core/board/workflow/cast.ts";
import { Failure } from "../../core/protocol/failure.ts";
import { ABILITIES } from "../../core/protocol/settings/abilities.ts";
import { DEFAULT_BUDGET_USD } from "../../core/protocol/settings/config.ts";
import type { RunPlan, Step } from "../../core/schedule/situation.ts";
import type { Probe } from "../../providers/launch.ts";
import { agentNamed } from "../../store/settings.ts";
import { filesToCopy } from "../../system/git/copy-files.ts";
import { dirtyFiles } from "../../system/git/repo.ts";
import type { Context } from "../../turns/context.ts";
import { readyBranches } from "../../turns/folders/goal-branch.ts";
import { remoteFor } from "../../turns/remote.ts";
import { Readiness } from "./readiness.ts";

/** What has to hold before the first turn of an agent or a goal. It is left until then, so an idle run starts nothing. */
export class Preflight {
  private readonly done = new Set<string>();
  private readonly readiness: Readiness;

  constructor(
    private readonly context: Context,
    private readonly plan: RunPlan,
    private readonly takesChanges: (files: string[]) => Promise<boolean>,
  ) {
    this.readiness = new Readiness(context.workspace);
  }

  /** False if it had to do something first. The limits may have changed then, so the step is to be chosen again. */
  async clears({ owed, place }: Extract<Step, { kind: "turn" }>): Promise<boolean> {
    const { task = "" } = owed;
    const { state } = this.context.preview();

    const remote = remoteFor(this.context, { ...owed, place });
    // Workers come and go, so who pays there is asked before every turn.
    if (remote && this.agreeTerms(owed.agent, { payer: remote.payer(owed.agent) })) return false;
    // A role that a workflow's last stage cannot do without is to fail before the first is paid for.
    const needed = remote ? [] : [owed.agent, ...(this.context.remote ? [] : castOf(state, task))];
    const unchecked = needed.find((agent) => !this.done.has(this.setUpOf(agent)));
    if (!unchecked) return !(task && (await readyBranches(this.context, task, this.plan, this.takesChanges)));
    await this.checkAgent(unchecked);
    return false;
  }

  async checkUpFront(): Promise<void> {
    const { settings, repo } = this.context;
    for (const agent of staffOf(settings.team))
      if (!remoteFor(this.context, { agent, kind: "execute", place: "worktree" })) await this.checkAgent(agent);
    const dirty =
      repo && this.plan.worktrees?.isolate !== "nobody"
        ? await dirtyFiles(repo, await filesToCopy(repo, settings.config.copy))
        : [];
    if (dirty.length > 0) await this.takesChanges(dirty);
  }

  private async checkAgent(agent: string): Promise<void> {
    const setUp = this.setUpOf(agent);
    const found = await this.readiness.of(this.context.settings, agent);
    if (found.kind !== "unusable") this.agreeTerms(agent, found);
    // A fault that an edit brings into a live run is left to the agent's turn, so that the others go on.
    else if (!this.done.has(agent)) throw new Failure(`${agent} cannot take a turn: ${found.detail}`);
    this.done.add(agent).add(setUp);
  }

  /** A role that is changed in a live run may change who pays. */
  private setUpOf(agent: string): string {
    const { settings } = this.context;
    const { provider, env } = agentNamed(settings, agent);
    return JSON.stringify([agent, provider, env, settings.config.providers[provider]?.env]);
  }

  /** True if they are new to this run. */
  private agreeTerms(agent: string, found: Omit<Extract<Probe, { kind: "ready" }>, "kind">): boolean {
    const { settings, emit } = this.context;
    const { provider } = agentNamed(settings, agent);
    // On a subscription, the reported dollars are not what the user pays.
    if (ABILITIES[provider].reportsDollars && found.payer === "api-key") this.plan.limits.usd ??= DEFAULT_BUDGET_USD;
    const terms = `${provider} ${found.payer}`;
    if (this.done.has(terms)) return false;
    emit({ kind: "terms", provider, payer: found.payer, limits: this.plan.limits });
    if (found.note) this.context.note(found.note);
    this.done.add(terms);
    return true;
  }
}
