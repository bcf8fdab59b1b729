import { existsSync } from "node:fs";
import { join } from "node:path";
import { emptyState, type State } from "../../core/board/state.ts";
import { RECRUITER } from "../../core/board/team.ts";
import { EXIT, Failure } from "../../core/protocol/failure.ts";
import { readName } from "../../core/protocol/names.ts";
import type { Config } from "../../core/protocol/settings/config.ts";
import { readConfig } from "../../core/protocol/settings/read-config.ts";
import type { ProviderName } from "../../core/protocol/settings/role.ts";
import { isTaskId } from "../../core/protocol/task.ts";
import { readRef } from "../../core/protocol/values.ts";
import type { Limits } from "../../core/schedule/situation.ts";
import { untrustedPowers } from "../../engine/start/trust.ts";
import { entryNamed } from "../../store/catalogue.ts";
import type { Settings } from "../../store/settings.ts";
import { readView } from "../../store/view.ts";
import { CONFIG, JOURNAL, openWorkspace, type Workspace } from "../../store/workspace.ts";
import { readOrEmpty } from "../../system/files/files.ts";
import { filesToCopy } from "../../system/git/copy-files.ts";
import { fromProject } from "../../system/git/paths.ts";
import { type Repo, status } from "../../system/git/repo.ts";
import { type SandboxSupport, sandboxSupport } from "../../system/sandbox/support.ts";
import { wantsSandbox } from "../../turns/permissions.ts";
import { destinationOf } from "../install/destination.ts";
import { inspectProject } from "../install/inspect-project.ts";
import { ignoreFilesIn } from "../install/lint-exemptions.ts";
import { type Proposed, proposedFor } from "../install/proposals.ts";
import { repoOf } from "../repo.ts";
import { usersChanges } from "../run/consent.ts";
import { type Goal, goalOf } from "../run/goal.ts";
import { refuseOwnTerms } from "../run/join.ts";
import { readLive } from "../run/live.ts";
import { isolates, limitsOf, parallelOf, planRun } from "../run/plan.ts";
import type { RunRequest } from "../run/run.ts";
import { DEFAULT_TEAM, providerAtHand } from "./default-team.ts";
import { type GitStep, gitStepFor, projectFolder } from "./project-folder.ts";

export type StartTeam =
  /** The default team joins, unless the user chooses the recruiter. */
  | { kind: "new"; provider: ProviderName }
  | { kind: "workflow"; name: string }
  | { kind: "existing"; agents: { name: string; provider: ProviderName }[] };

/** All that a goal would start with, and what of it the user has yet to agree to. It is plain data, for any screen. */
export interface StartPlan {
  root: string;
  newWorkspace: boolean;
  /** The project's own ignore files, which a new workspace is added to. */
  ignoreFiles: string[];
  gitStep?: GitStep;
  /** Set if the goal is a plan, with the number of its open items. */
  planFile?: { name: string; items: number };
  team: StartTeam;
  /** What a yes adds to the config. */
  proposed: Proposed;
  /** Manifests that could not be parsed, so that nothing was taken from them. */
  unreadable: string[];
  /** As they will be after a yes. */
  config: Pick<Config, "checks" | "setup" | "copy" | "goal_gates" | "unset">;
  /** `from` is the user's branch. */
  place: { kind: "branch"; from?: string } | { kind: "in-place"; inGit: boolean };
  /** Uncommitted files that a new branch would lack. */
  changes: string[];
  /** The one of them that the goal is read from. */
  goalFile?: string;
  sandbox: SandboxSupport | { kind: "off" };
  limits: Limits;
  parallel: number;
  /** What a workspace from elsewhere would run or allow. */
  powers: string[];
}

/** Whether a run cannot start without a yes. */
export const needsYes = ({ newWorkspace, powers }: StartPlan): boolean => newWorkspace || powers.length > 0;

/** Whether there is anything to decide. */
export const hasChoices = (plan: StartPlan, request: RunRequest): boolean =>
  needsYes(plan) || plan.team.kind === "new" || (plan.changes.length > 0 && !request.changes);

/** The workspace that a first run in this folder makes. */
export async function newWorkspaceAt(cwd: string): Promise<Workspace> {
  const { root, found } = destinationOf(await projectFolder(cwd), undefined, false);
  if (found === "reference") throw new Failure(`${root} is another tool's workspace. Take it over with: rounds init`);
  return openWorkspace(root);
}

/**
 * What starting this goal means, in a workspace that may not exist yet. It writes nothing, and runs nothing of the
 * project's. Undefined if nothing is left to decide, as the goal is under way or joins a live run.
 */
export async function planStart(workspace: Workspace, request: RunRequest, goal: Goal): Promise<StartPlan | undefined> {
  const { root, project } = workspace;
  const newWorkspace = !existsSync(join(root, JOURNAL));
  const view = newWorkspace ? undefined : readView(workspace);
  const live = view && readLive(workspace);
  if (live) refuseOwnTerms(live, request);
  if (live || (view && goalOf(workspace, view, goal).id)) return undefined;

  if (newWorkspace && !goal.file && (!goal.text.trim() || isTaskId(readRef(goal.text.trim()))))
    throw new Failure(
      'There is no workspace here yet. Start with a goal, as in: rounds run "add dark mode"',
      EXIT.usage,
    );
  const settings = view?.settings ?? { config: readConfig(""), agents: [] };
  const state: State = view?.preview.state ?? emptyState();
  const team = teamFor(settings, goal, newWorkspace);
  const isFirst = newWorkspace || team.kind === "new";
  const [repo, found] = await Promise.all([repoOf(workspace), isFirst ? inspectProject(workspace) : undefined]);
  const gitStep = isFirst ? await gitStepFor(project, repo) : undefined;
  const proposed = found ? proposedFor(readOrEmpty(workspace.path(CONFIG)), found) : {};
  const config = { ...settings.config, ...proposed };

  const isolated = gitStep
    ? (request.isolate ?? config.isolate) !== false
    : isolates(await planRun({ settings: { config }, state, repo }, request));
  const checkout = isolated && repo ? await checkoutOf(repo, config) : undefined;
  const changes = usersChanges(root, checkout?.files ?? []);
  const { checks, setup, copy, goal_gates, unset } = config;
  return {
    ...{ root, newWorkspace, gitStep, team, proposed },
    planFile:
      goal.file?.kind === "plan"
        ? { name: goal.file.name, items: goal.file.plan.items.filter(({ state }) => state === "open").length }
        : undefined,
    ignoreFiles: newWorkspace ? ignoreFilesIn(project) : [],
    unreadable: found?.unreadable ?? [],
    config: { checks, setup, copy, goal_gates, unset },
    place: isolated ? { kind: "branch", from: checkout?.branch } : { kind: "in-place", inGit: !!(repo || gitStep) },
    changes,
    goalFile: changes.find((file) => join(project, file) === goal.file?.path),
    sandbox: wantsSandbox(config) ? sandboxSupport() : { kind: "off" },
    limits: limitsOf(config, request),
    parallel: parallelOf(config, state, request),
    powers: (view && (await untrustedPowers(workspace, view.settings, repo))?.powers) ?? [],
  };
}

async function checkoutOf(repo: Repo, { copy }: Pick<Config, "copy">): Promise<{ branch?: string; files: string[] }> {
  const { branch, files } = await status(repo.top, [...repo.leftOut, ...(await filesToCopy(repo, copy))]);
  return { branch, files: fromProject(repo, files) };
}

function teamFor(settings: Pick<Settings, "config" | "agents">, goal: Goal, newWorkspace: boolean): StartTeam {
  const others = settings.agents.filter(({ name }) => name !== RECRUITER);
  const active = others.filter(({ status }) => status === "active");
  if (goal.workflow) {
    const { name } = newWorkspace ? entryNamed(undefined, "workflow", goal.workflow.name) : goal.workflow;
    return { kind: "workflow", name };
  }
  if (active.length > 0 || others.some(({ name }) => DEFAULT_TEAM.includes(name)))
    return { kind: "existing", agents: active.map(({ name, provider }) => ({ name, provider })) };
  if (newWorkspace && goal.to && !DEFAULT_TEAM.includes(readName(goal.to)))
    throw new Failure(`There is no team here yet, so there is no agent "${goal.to}". Leave --to out.`, EXIT.usage);
  return { kind: "new", provider: providerAtHand(settings) };
}
