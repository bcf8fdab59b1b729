import type { Goal } from "../../api/run/goal.ts";
import type { RunRequest } from "../../api/run/run.ts";
import { applyStart } from "../../api/start/apply-start.ts";
import { hasChoices, needsYes, newWorkspaceAt, type StartPlan } from "../../api/start/plan-start.ts";
import type { StartChoices } from "../../api/start/wording.ts";
import { EXIT, Failure } from "../../core/protocol/failure.ts";
import { findWorkspace, NoWorkspace, type Workspace } from "../../store/workspace.ts";
import { ask, onTerminal } from "../prompt.ts";
import { showStart } from "../show/start.ts";
import { print } from "../terminal.ts";

/** The existing workspace or, if there is none and a goal is given, the one that the start screen would create. */
export async function workspaceFor(goal: Goal | undefined): Promise<Workspace> {
  try {
    return findWorkspace();
  } catch (error) {
    if (!goal || !(error instanceof NoWorkspace)) throw error;
    return newWorkspaceAt(process.cwd());
  }
}

export const presetChoices = ({ changes }: RunRequest): StartChoices => ({
  team: "default",
  changes: changes ?? "leave",
});

/** Whether the start screen is shown. A script without `--yes` skips it, and proceeds with the existing settings. */
export const showsScreen = (plan: StartPlan, request: RunRequest): boolean =>
  needsYes(plan) || (hasChoices(plan, request) && (!!request.yes || onTerminal()));

/** Shows the start screen, and after a yes carries it out. Returns the request with the choices that the user made. */
export async function confirmStart(plan: StartPlan, request: RunRequest): Promise<RunRequest> {
  const choices = presetChoices(request);
  print(showStart(plan, choices));
  if (!request.yes && !onTerminal())
    throw new Failure("Nothing was changed or run. To start like this, run it again with --yes.", EXIT.waiting);
  if (!request.yes) await askUntilYes(plan, choices);
  await applyStart(plan, choices.team);
  return { ...request, sandboxShown: true, changes: plan.changes.length > 0 ? choices.changes : request.changes };
}

async function askUntilYes(plan: StartPlan, choices: StartChoices): Promise<void> {
  const [canRecruit, hasChanges] = [plan.team.kind === "new", plan.changes.length > 0];
  for (;;) {
    const others = [
      canRecruit && `r: ${choices.team === "default" ? "have the recruiter propose a team" : "take the default team"}`,
      hasChanges && `t: ${choices.changes === "leave" ? "take your changes along" : "leave your changes behind"}`,
    ].filter(Boolean);
    // Default to no if there are untrusted commands, so that a stray Enter does not confirm them.
    const preset = plan.powers.length > 0 ? "n" : "y";
    const question = `Start? ${preset === "y" ? "[Y/n]" : "[y/N]"}${others.length > 0 ? ` (${others.join("; ")})` : ""}`;
    const answer = (await ask(question)).toLowerCase() || preset;
    if (/^y(es)?$/.test(answer)) return;
    if (/^(no?|q(uit)?)$/.test(answer)) throw new Failure("Nothing was changed or run.", EXIT.waiting);
    if (canRecruit && answer === "r") choices.team = choices.team === "default" ? "recruiter" : "default";
    else if (hasChanges && answer === "t") choices.changes = choices.changes === "leave" ? "take" : "leave";
    else continue;
    print(showStart(plan, choices));
  }
}
