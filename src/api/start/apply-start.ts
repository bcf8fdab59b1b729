import { untrustedPowers } from "../../engine/start/trust.ts";
import { loadState } from "../../store/journal/history.ts";
import { loadSettings } from "../../store/settings.ts";
import { CONFIG, openWorkspace, type Workspace } from "../../store/workspace.ts";
import { createWorkspace } from "../install/init.ts";
import { addSettings } from "../install/proposals.ts";
import { respond } from "../messages/verbs.ts";
import { repoOf } from "../repo.ts";
import { addBuiltInAgent } from "../team/built-in-agents.ts";
import { addDefaultTeam, DEFAULT_GOAL_GATES } from "./default-team.ts";
import type { StartPlan } from "./plan-start.ts";
import { takeGitStep } from "./project-folder.ts";

/** Who does the goal where there is no team yet: the default one, or one that the recruiter proposes. */
export type TeamChoice = "default" | "recruiter";

/** Carries out what the user said yes to, and nothing that the plan did not show. */
export async function applyStart(plan: StartPlan, choice: TeamChoice): Promise<Workspace> {
  const { root, team, gitStep } = plan;
  const joins = team.kind === "new" && choice === "default" ? team : undefined;
  if (gitStep) await takeGitStep(root, gitStep);
  if (plan.newWorkspace) createWorkspace({ cwd: root, dest: root, noRecruiter: !!joins || team.kind === "workflow" });
  const workspace = openWorkspace(root);

  // Confirm trust before adding the team and settings below, which need no confirmation.
  const untrusted = await untrustedPowers(workspace, loadSettings(workspace), await repoOf(workspace));
  if (untrusted?.powers.every((power) => plan.powers.includes(power))) untrusted.confirm();

  if (joins) addDefaultTeam(workspace, joins.provider);
  else if (team.kind === "new") addBuiltInAgent(workspace, "recruiter");
  addSettings(workspace.path(CONFIG), { ...plan.proposed, ...(joins && { goal_gates: DEFAULT_GOAL_GATES }) });
  return workspace;
}

/** In a new workspace a workflow's agents are all built in, and the yes that made the workspace was for them too. */
export async function approveWorkflowAgents(workspace: Workspace, plan: StartPlan, goal: string): Promise<void> {
  if (!plan.newWorkspace || plan.team.kind !== "workflow") return;
  const proposal = [...loadState(workspace).state.requests.values()].find(({ task }) => task === goal);
  if (proposal) await respond(workspace, "approve", proposal.id);
}
