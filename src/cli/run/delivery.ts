import { type Command, Option } from "commander";
import { repoOf } from "../../api/repo.ts";
import type { Goal } from "../../api/run/goal.ts";
import { describeLanding, landVerified } from "../../api/run/land-verified.ts";
import { readLive } from "../../api/run/live.ts";
import { EXIT, Failure } from "../../core/protocol/failure.ts";
import { readRef } from "../../core/protocol/values.ts";
import { liveRun } from "../../store/lock/lock.ts";
import type { Workspace } from "../../store/workspace.ts";
import { print, warn } from "../terminal.ts";

export interface DeliveryFlags {
  land?: boolean;
  pr?: boolean;
  pushWorkflows?: boolean;
}

export const withDeliveryOptions = (command: Command): Command =>
  command
    .addOption(new Option("--land", "merge the goal into your branch if it ends verified").conflicts(["pr", "watch"]))
    .option("--no-land", "take back the --land of a run that was cut short")
    .addOption(new Option("--pr", "push the finished goal, and open a pull request on GitHub").conflicts("inPlace"))
    .addOption(
      new Option("--push-workflows", "with --pr: push the goal's changes to GitHub Actions too").implies({ pr: true }),
    );

/**
 * Reads the issue, and finds out whether a pull request can be opened, before anything is written or paid for.
 * `record` is to be called with the goal's task.
 */
export async function prepareDelivery(
  workspace: Workspace,
  goal: Goal | undefined,
  flags: DeliveryFlags & { issue?: string; detach?: boolean; watch?: boolean },
): Promise<{ goal?: Goal; record?(task: string): Promise<void> }> {
  const live = (flags.land ? flags.detach : flags.pr && flags.watch) && liveRun(workspace);
  if (live && (flags.land || !readLive(workspace)?.watches))
    throw new Failure(
      `A run is live (process ${live.pid}), so ${flags.land ? "--land with --detach" : "--watch"} would not hold. Leave it out to join that run, or end the run first with: rounds stop`,
      EXIT.usage,
    );
  if (!flags.pr && flags.issue === undefined) return { goal };
  if (!goal) throw new Failure("--pr needs a goal, as in: rounds run T-001 --pr", EXIT.usage);

  const [{ findGitHubRepo }, { issueNumber, readIssue }, { baseFor, wantPullRequest }] = await Promise.all([
    import("../../api/github/repository.ts"),
    import("../../api/github/issue.ts"),
    import("../../api/github/request.ts"),
  ]);
  const repo = await repoOf(workspace);
  if (!repo) throw new Failure("This is not a git repository, so it has no issues or pull requests on GitHub.");
  const on = await findGitHubRepo(repo);
  const found = flags.issue === undefined ? undefined : await readIssue(repo, on, issueNumber(flags.issue, on));
  const withIssue = found ? { ...goal, file: found.file } : goal;
  if (!flags.pr) return { goal: withIssue };

  const { base, notes } = await baseFor(repo, on, found ? undefined : readRef(goal.text));
  warn(notes);
  const options = { on, base, issue: found?.issue, pushWorkflows: flags.pushWorkflows };
  return { goal: withIssue, record: (task) => wantPullRequest(workspace, repo, task, options) };
}

/** After a goal that joined a live run has finished. Returns the exit code. */
export async function deliverJoined(workspace: Workspace, task: string, flags: DeliveryFlags): Promise<number> {
  if (flags.pr) print("The live run opens its pull request as soon as no turn is under way. See: rounds status");
  if (!flags.land) return EXIT.finished;
  const landing = await landVerified(workspace, task);
  print(describeLanding(landing));
  return landing.kind === "landed" ? EXIT.finished : EXIT.waiting;
}
