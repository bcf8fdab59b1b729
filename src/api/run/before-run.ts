import { type State, workOf } from "../../core/board/state.ts";
import { parallelWanted } from "../../core/board/workflow/parallel.ts";
import { EXIT, Failure } from "../../core/protocol/failure.ts";
import type { RunPlan } from "../../core/schedule/situation.ts";
import type { EngineOptions } from "../../engine/engine.ts";
import { powersOf, untrustedPowers } from "../../engine/start/trust.ts";
import type { Settings } from "../../store/settings.ts";
import type { Repo } from "../../system/git/repo.ts";
import { tryGit } from "../../system/git/run.ts";
import type { Context, RunEvent } from "../../turns/context.ts";
import { isolatedGoals } from "../../turns/folders/goal-branch.ts";
import { readManifest } from "../install/manifest.ts";
import type { RunObserver, RunRequest } from "./run.ts";

export async function worktreesFor(
  context: Pick<Context, "repo" | "settings" | "state" | "workspace" | "note">,
  request: RunRequest,
): Promise<RunPlan["worktrees"]> {
  const { repo, settings, state, workspace } = context;
  // A workflow that asks for turns side by side chooses its own place for them.
  const parallel = request.parallel ?? settings.config.parallel;
  const asked = request.isolate ?? settings.config.isolate;
  if (!repo) {
    if (asked)
      throw new Failure(
        `Isolated work needs git, and ${workspace.project} is not a git repository. Run git init and commit, or use --in-place.`,
      );
    if (parallel > 1)
      context.note("This is not a git repository, so tasks that work in the project's folder take turns.");
    return undefined;
  }
  const unlanded = await isolatedGoals(repo, state);
  if (asked || (parallel > 1 && request.isolate !== false)) return { isolate: "everyone", unlanded };
  const byDefault = asked === undefined && !request.byHand && (await isCommitted(repo));
  return { isolate: byDefault ? "agents" : "nobody", unlanded };
}

/** Whether a worktree would have the project in it. */
const isCommitted = async ({ top, prefix }: Repo): Promise<boolean> =>
  (await tryGit(top, ["cat-file", "-e", `HEAD:${prefix}`])).code === 0;

/** Once a goal has work on its branch, its later turns go there too, whoever takes them. */
export function trackUnlanded({ worktrees }: RunPlan, event: RunEvent): void {
  if (!worktrees || event.kind !== "committed" || !event.commit.events.some(({ kind }) => kind === "turn-ended"))
    return;
  for (const { task = "" } of event.after.turns.values()) {
    const { branch, changed } = workOf(event.after, task);
    if (branch && changed) worktrees.unlanded.add(branch.goal);
  }
}

/** Has a cloned workspace's commands confirmed, and keeps out those that a pull brings while the run goes on. */
export async function confirmPowers(context: Context, { yes }: RunRequest, { confirm }: RunObserver): Promise<void> {
  const { workspace, settings, repo } = context;
  context.vet = async (changed) => {
    const news = powersOf(changed).filter((power) => !powersOf(context.settings).includes(power));
    if (news.length > 0 && (await untrustedPowers(workspace, changed, repo)))
      throw new Failure(`Settings from elsewhere (${news.join("; ")}) wait for a new run to confirm them.`);
  };
  const untrusted = await untrustedPowers(workspace, settings, repo);
  if (!untrusted) return;
  const list = `This workspace came from elsewhere, and would run or allow these with your rights:\n${untrusted.powers.map((power) => `  ${power}`).join("\n")}`;
  if (!yes && !(await confirm?.(`${list}\nGo on?`)))
    throw new Failure(`${list}\nTo confirm them, run again with --yes.`, EXIT.waiting);
  untrusted.confirm();
}

/** Asks once, and not about the skills that `init` put in the project. */
export function changesPolicy(
  context: Pick<Context, "workspace" | "note">,
  { changes }: RunRequest,
  { confirm }: RunObserver,
): EngineOptions["takesChanges"] {
  let takes = changes && changes === "take";
  return async (dirty) => {
    const files = dirty.filter((file) => !(file in readManifest(context.workspace.root).skills));
    if (files.length === 0) return false;
    const list = `Work starts from your last commit, and these changes are not in it: ${files.slice(0, 8).join(", ")}${files.length > 8 ? ` and ${files.length - 8} more` : ""}.`;
    takes ??= await confirm?.(`${list}\nTake them along?`);
    if (takes === undefined) context.note(`${list} They are left behind. To take them along, use --take-changes.`);
    takes ??= false;
    return takes;
  };
}

export function planRun({ config }: Settings, state: State, request: RunRequest, attended: boolean): RunPlan {
  const { budget_usd, tokens, turns, stall_rounds } = config.limits;
  return {
    scope: request.task ? [request.task] : [],
    lastRound: request.rounds && state.round + request.rounds - 1,
    onlyPhase: request.step ? state.phase : undefined,
    parallel: request.parallel ?? Math.max(config.parallel, parallelWanted(state, request.task)),
    parallelChecks: config.parallel_checks,
    limits: { usd: request.budget ?? budget_usd, tokens, turns, stallRounds: stall_rounds, until: request.until },
    attended,
  };
}
