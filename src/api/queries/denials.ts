import { isOpen, type State, workOf } from "../../core/board/state.ts";
import { findAgent } from "../../core/board/team.ts";
import type { Denial } from "../../core/protocol/outcome.ts";
import { readGrantRule, sandboxGrants } from "../../core/protocol/settings/sandbox.ts";
import { covers } from "../../providers/claude/rules.ts";
import type { Settings } from "../../store/settings.ts";

export type Grantable = Denial & { rule: string; task: string };

/** The denied calls that may be holding up an agent's tasks. A denial no longer counts once its task is reported. */
export function holdingDenials(state: State, agent: string): Grantable[] {
  const isHeld = (id: string): boolean =>
    isOpen(state, id) && (state.tasks.get(id)?.status === "blocked" || !workOf(state, id).report);
  return (state.agents.get(agent)?.denied ?? []).filter(
    (denial): denial is Grantable => !!denial.rule && !!denial.task && isHeld(denial.task),
  );
}

export function isGranted({ config, agents }: Settings, agent: string | undefined, rule: string): boolean {
  const grant = readGrantRule(rule);
  if (grant) return sandboxGrants(config)?.[grant.key].includes(grant.value) ?? true;
  return [...config.allow, ...(findAgent(agents, agent ?? "")?.allow ?? [])].some((wide) => covers(wide, rule));
}
