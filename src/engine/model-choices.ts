import { attemptLimit } from "../core/board/gates.ts";
import { findAgent } from "../core/board/team.ts";
import type { Turn } from "../core/board/turn.ts";
import {
  choiceOf,
  choicesFor,
  type ModelChoice,
  modelName,
  variantsOf,
  viaName,
} from "../core/protocol/settings/model-choice.ts";
import type { DueTurn } from "../core/schedule/situation.ts";
import { agentNamed } from "../store/settings.ts";
import type { Context } from "../turns/context.ts";
import type { Readiness } from "./start/readiness.ts";

interface Vetted {
  /** The role's settings at that time. */
  settingsKey: string;
  /** Its entries that cannot be used, by `keyOf`. */
  ruledOut: Set<string>;
}

const keyOf = ({ via }: Pick<ModelChoice, "via">): string => (via ? viaName(via) : "own");

/** Which of a role's models this run can use. */
export class ModelChoices {
  /** By the role's folder, which its temps share. */
  private readonly vetted = new Map<string, Vetted>();

  constructor(
    private readonly context: Context,
    private readonly readiness: Readiness,
  ) {}

  /** Best first. */
  readonly of = ({ agent, kind, task = "" }: Pick<DueTurn, "agent" | "kind" | "task">): ModelChoice[] => {
    const role = findAgent(this.context.settings.agents, agent);
    if (!role) return [];
    const attempts = kind === "execute" ? (this.context.store.preview().state.tasks.get(task)?.attempts ?? 0) : 0;
    const ruledOut = this.vetted.get(role.folder)?.ruledOut;
    const usable = choicesFor(role, attempts, (choice) => !ruledOut?.has(keyOf(choice)));
    return usable.length > 0 ? usable : [choiceOf(role)];
  };

  /** Probes an agent's alternatives, and reports those that cannot be used. False if there was nothing to probe. */
  async vet(agent: string): Promise<boolean> {
    const { settings, state } = this.context;
    const role = agentNamed(settings, agent);
    const { provider, model, env, permissions, fallback, escalate } = role;
    const settingsKey = JSON.stringify([
      provider,
      model,
      env,
      permissions,
      fallback,
      escalate,
      settings.config.providers,
    ]);
    if (this.vetted.get(role.folder)?.settingsKey === settingsKey) return false;
    const ruledOut = new Set<string>();
    this.vetted.set(role.folder, { settingsKey, ruledOut });
    for (const { via, fault } of await this.readiness.alternativeFaults(settings, agent)) {
      ruledOut.add(keyOf({ via }));
      this.context.note(`${agent}'s ${viaName(via)} will not be used: ${fault}`);
    }
    const attempts = attemptLimit(state, "");
    if (escalate.length >= attempts)
      this.context.note(
        `${agent}'s escalate ${attempts} is never reached in ${attempts} attempts. Raise limits.attempts to ${escalate.length + 1}.`,
      );
    return variantsOf(role).length > 0;
  }

  /** Drops a model that could not take a turn, for the rest of this run. False if the agent has no other. */
  ruleOut(turn: Turn, detail: string): boolean {
    const role = findAgent(this.context.settings.agents, turn.agent);
    const ruledOut = role && this.vetted.get(role.folder)?.ruledOut;
    const { using } = turn;
    if (!role || !ruledOut || !using) return false;
    const usable = (choice: ModelChoice) => keyOf(choice) !== keyOf(using) && !ruledOut.has(keyOf(choice));
    if (choicesFor(role, 0, usable).length === 0) return false;
    ruledOut.add(keyOf(using));
    this.context.note(`${turn.agent} goes on without ${modelName(using)}: ${detail}`);
    return true;
  }
}
