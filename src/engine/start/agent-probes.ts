import { isActive, staffOf } from "../../core/board/team.ts";
import { castOf } from "../../core/board/workflow/cast.ts";
import { Failure } from "../../core/protocol/failure.ts";
import { reviewersIn } from "../../core/protocol/gate.ts";
import { ABILITIES } from "../../core/protocol/settings/abilities.ts";
import { DEFAULT_BUDGET_USD } from "../../core/protocol/settings/config.ts";
import type { ProviderName } from "../../core/protocol/settings/role.ts";
import type { RunPlan, Step } from "../../core/schedule/situation.ts";
import { mayBeBilled, type Probe } from "../../providers/launch.ts";
import { agentNamed } from "../../store/settings.ts";
import type { Context } from "../../turns/context.ts";
import { remoteFor } from "../../turns/remote.ts";
import { ModelChoices } from "../model-choices.ts";
import { gatesAhead } from "./gates-ahead.ts";
import { Readiness } from "./readiness.ts";

/** Probes whether agents can take a turn and who pays, with no model request, and sets the dollar limit accordingly. */
export class AgentProbes {
  readonly models: ModelChoices;
  private readonly done = new Set<string>();
  private readonly readiness: Readiness;

  constructor(
    private readonly context: Context,
    private readonly plan: RunPlan,
  ) {
    this.readiness = new Readiness(context.workspace);
    this.models = new ModelChoices(context, this.readiness);
  }

  /** False if an agent had to be probed first. That may change the limits, so the scheduler must choose again. */
  async isProbed({ owed, place, using }: Extract<Step, { kind: "turn" }>): Promise<boolean> {
    if (await this.models.vet(owed.agent)) return false;
    if (using?.via) {
      const found = await this.readiness.probe(this.context.settings, owed.agent, using.via);
      return found.kind === "unusable" || !this.notePayer(using.provider, found);
    }
    const remote = remoteFor(this.context, { ...owed, place });
    // Workers come and go, so who pays there is asked before every turn.
    if (remote) return !this.notePayer(this.providerOf(owed.agent), { payer: remote.payer(owed.agent) });
    const needed = [owed.agent, ...(this.context.remote ? [] : this.neededLater(owed.task))];
    const unchecked = needed.find((agent) => !this.done.has(this.settingsKey(agent)));
    if (unchecked) await this.checkAgent(unchecked);
    return !unchecked;
  }

  async checkEveryone(): Promise<void> {
    for (const agent of staffOf(this.context.settings.team))
      if (!remoteFor(this.context, { agent, kind: "execute", place: "worktree" })) await this.checkAgent(agent);
  }

  /** A subscription has begun to spend paid credits, so its dollars now count as billed. */
  creditsInUse(provider: ProviderName): void {
    const note = `${provider} is spending paid credits, so the dollar limit holds from here.`;
    this.notePayer(provider, { payer: "unknown", note });
  }

  private providerOf(agent: string): ProviderName {
    return agentNamed(this.context.settings, agent).provider;
  }

  /**
   * Reviewers and later stages' agents. They are probed up front, so that the run fails before any turn is paid for.
   */
  private neededLater(task?: string): string[] {
    const { state } = this.context.store.preview();
    if (!task) return [];
    const reviewers = reviewersIn(gatesAhead(this.context, task).map(({ name }) => name)).filter((name) =>
      isActive(state.team, name),
    );
    return [...castOf(state, task), ...reviewers];
  }

  private async checkAgent(agent: string): Promise<void> {
    const key = this.settingsKey(agent);
    const found = await this.readiness.of(this.context.settings, agent);
    if (found.kind !== "unusable") this.notePayer(this.providerOf(agent), found);
    // For an agent that passed before, an edit broke it mid-run. Let its own turn fail, so that the others continue.
    else if (!this.done.has(agent)) throw new Failure(`${agent} cannot take a turn: ${found.detail}`);
    this.done.add(agent).add(key);
    await this.models.vet(agent);
  }

  /** A cache key for the agent's settings, since editing a role mid-run may change who pays. */
  private settingsKey(agent: string): string {
    const { settings } = this.context;
    const { provider, env } = agentNamed(settings, agent);
    return JSON.stringify([agent, provider, env, settings.config.providers[provider]?.env]);
  }

  /** Sets the dollar limit if this payer may be billed. True if the payer is new to this run. */
  private notePayer(provider: ProviderName, found: Omit<Extract<Probe, { kind: "ready" }>, "kind">): boolean {
    const { limits } = this.plan;
    // On a subscription, the reported dollars are not what the user pays.
    if (ABILITIES[provider].reportsDollars && mayBeBilled(found.payer) && limits.usd === undefined)
      Object.assign(limits, { usd: DEFAULT_BUDGET_USD, paidOnly: true });
    const pair = `${provider} ${found.payer}`;
    if (this.done.has(pair)) return false;
    this.context.emit({ kind: "terms", provider, payer: found.payer, limits });
    if (found.note) this.context.note(found.note);
    this.done.add(pair);
    return true;
  }
}
