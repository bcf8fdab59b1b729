import { workOf } from "../../core/board/state.ts";
import { Failure } from "../../core/protocol/failure.ts";
import { isTaskId } from "../../core/protocol/task.ts";
import { counted } from "../../core/protocol/text/amounts.ts";
import { slug } from "../../core/protocol/text/slug.ts";
import { loadState } from "../../store/journal/history.ts";
import type { Workspace } from "../../store/workspace.ts";
import { ownRecord } from "../../system/git/branches.ts";
import type { Repo } from "../../system/git/repo.ts";
import { git, tryGit } from "../../system/git/run.ts";
import { theUser } from "../caller.ts";
import { goalTasks } from "../report/goal-tasks.ts";
import { fetchBranch, localBranch, remoteBranches } from "./branch.ts";
import { withRetries } from "./client.ts";
import { type GitHubRepo, type IssueRef, isUnderWay, readPullRecord, writePullRecord } from "./record.ts";

/** The branch that a pull request would go to. It must be on GitHub, which is found out before any turn is paid for. */
export async function baseFor(repo: Repo, on: GitHubRepo, goal?: string): Promise<{ base: string; notes: string[] }> {
  const base =
    (goal && isTaskId(goal) && ownRecord(repo, localBranch({ goal }))?.from) ||
    (await git(repo.top, ["branch", "--show-current"]));
  if (!base) throw new Failure("No branch is checked out, so a pull request would have no base. Switch to one.");
  const commit = await withRetries(() => fetchBranch(repo, on.baseRemote, base));
  if (!commit)
    throw new Failure(
      `${base} is not on ${on.baseRemote}, so a pull request would have no base. Push it first: git push ${on.baseRemote} ${base}`,
    );
  const ahead = Number((await tryGit(repo.top, ["rev-list", "--count", `${commit}..refs/heads/${base}`, "--"])).stdout);
  const note = `${base} has ${counted(ahead, "commit")} that ${on.baseRemote} lacks, which the pull request will include.`;
  return { base, notes: ahead > 0 ? [note] : [] };
}

export interface PullRequestOptions {
  on: GitHubRepo;
  base: string;
  issue?: IssueRef;
  pushWorkflows?: boolean;
}

/** Records that the goal is to be delivered as a pull request. Any run on it then does so. */
export async function wantPullRequest(
  workspace: Workspace,
  repo: Repo,
  task: string,
  options: PullRequestOptions,
): Promise<void> {
  theUser(workspace, "open a pull request");
  const { state, goal, tasks } = goalTasks(workspace, loadState(workspace).state, task);
  const works = tasks.map(({ id }) => workOf(state, id));
  if (workOf(state, goal.id).root !== goal.id)
    throw new Failure(
      `${goal.id} is not a goal, so it has no branch of its own. Use: rounds land work --branch NAME --pr`,
    );
  if (goal.status === "done" && works.some(({ changed }) => changed) && !works.some(({ landed }) => landed))
    throw new Failure(
      `${goal.id} was done in the project's folder, so it has no branch to push. Commit it with: rounds land ${goal.id}`,
    );

  const earlier = readPullRecord(workspace, goal.id);
  const workflowsAllowed = options.pushWorkflows || undefined;
  // Reuse the earlier record, unless its pull request has ended and the goal was revised since.
  if (earlier && (isUnderWay(earlier) || earlier.answered === (workOf(state, goal.id).revisions?.length ?? 0)))
    return writePullRecord(workspace, {
      ...earlier,
      workflowsAllowed,
      pull: earlier.pull?.state === "closed" ? { ...earlier.pull, state: "open" } : earlier.pull,
    });

  const { on, base, issue } = options;
  const name = `rounds/${issue ? `issue-${issue.number}` : goal.id}-${slug(goal.title, "work", 40)}`;
  const taken = await withRetries(() => remoteBranches(repo, on.remote, `${name}*`));
  let head = name;
  for (let n = 2; taken.has(head) || head === earlier?.head; n++) head = `${name}-${n}`;
  writePullRecord(workspace, {
    goal: goal.id,
    repo: on,
    base,
    head,
    issue,
    workflowsAllowed,
    answered: earlier?.answered,
  });
}
