import { Failure } from "../../core/protocol/failure.ts";
import { isAncestor, type Repo } from "../../system/git/repo.ts";
import { git } from "../../system/git/run.ts";
import { signGoal } from "../../system/git/sign-goal.ts";
import { pullRequestText } from "../report/markdown.ts";
import type { GoalReport } from "../report/report.ts";
import { changedWorkflows, fetchBranch, localBranch, push } from "./branch.ts";
import { type GitHub, Refused } from "./client.ts";
import type { PullRecord } from "./record.ts";
import { type Pull, pullSchema } from "./schemas.ts";
import { MARK } from "./writers.ts";

const [START, END] = [`${MARK}report -->`, `${MARK}end -->`];

/** `behind`: someone else has pushed `commit`, which the goal must take in first. */
export type Pushed = { kind: "pushed"; baseCommit: string; tip: string } | { kind: "behind"; commit: string };

export async function pushGoal(repo: Repo, record: PullRecord, tip: string): Promise<Pushed> {
  const { goal, repo: on, head } = record;
  const base = await fetchBranch(repo, on.baseRemote, record.base);
  if (!base)
    throw new Failure(`${record.base} is no longer on ${on.baseRemote}. Push it, then: rounds run ${goal} --pr`);
  const remote = await fetchBranch(repo, on.remote, head);
  const baseCommit = await git(repo.top, ["merge-base", base, tip]);
  if (remote && (await isAncestor(repo, tip, remote))) return { kind: "pushed", baseCommit, tip };
  if (remote && !(await isAncestor(repo, remote, tip))) return { kind: "behind", commit: remote };

  // A pushed workflow runs at once, with the repository's secrets.
  const files = record.workflowsAllowed
    ? []
    : await changedWorkflows(repo, tip, [baseCommit, ...(remote ? [remote] : [])]);
  if (files.length > 0)
    throw new Failure(
      `Nothing was pushed: the goal changes ${files.join(", ")}, which GitHub would run with the repository's secrets. Read it with: rounds report ${goal} --diff. Then push it with: rounds run ${goal} --push-workflows`,
    );
  const published = remote ? [base, remote] : [base];
  const signed = await signGoal(repo, localBranch(record), tip, { published, unattended: true });
  await push(repo, record, signed);
  return { kind: "pushed", baseCommit, tip: signed };
}

/** The pull request of the record's branch, even if it was opened just before a kill. */
export async function findPull(
  github: GitHub,
  { repo, head, pull }: PullRecord,
  tip?: string,
): Promise<Pull | undefined> {
  const path = `repos/${repo.name}/pulls`;
  if (pull) return github.get(`${path}/${pull.number}`, pullSchema);
  const found = await github.list(
    `${path}?state=all&head=${encodeURIComponent(`${repo.headOwner}:${head}`)}`,
    pullSchema,
  );
  // A closed pull request with other work only had a branch of the same name, which has since been deleted.
  return found.find((other) => other.head.ref === head && (other.state === "open" || other.head.sha === tip));
}

export async function openPull(github: GitHub, record: PullRecord, report: GoalReport): Promise<Pull> {
  const { repo, head, base } = record;
  const { title, body } = textOf(record, report);
  const isFork = !repo.name.toLowerCase().startsWith(`${repo.headOwner.toLowerCase()}/`);
  const fields = {
    title,
    body,
    base,
    head: isFork ? `${repo.headOwner}:${head}` : head,
    draft: report.proof !== "verified",
  };
  const open = (more = {}) => github.write("POST", `repos/${repo.name}/pulls`, { ...fields, ...more }, pullSchema);
  return open().catch((error) => {
    // Some of GitHub's plans have no drafts in private repositories.
    if (!(error instanceof Refused && /draft pull requests are not supported/i.test(error.message))) throw error;
    return open({ draft: false, title: `Draft: ${title}` });
  });
}

/** Replaces the report in the description, and keeps what people wrote around it. */
export async function updatePull(github: GitHub, record: PullRecord, pull: Pull, report: GoalReport): Promise<void> {
  const before = pull.body ?? "";
  const [start, end] = [before.indexOf(START), before.lastIndexOf(END)];
  if (start < 0 || end < start) return;
  const body = before.slice(0, start) + textOf(record, report).body.trimEnd() + before.slice(end + END.length);
  if (body !== before)
    await github.write("PATCH", `repos/${record.repo.name}/pulls/${pull.number}`, { body }, pullSchema);
}

const textOf = ({ issue }: PullRecord, report: GoalReport): { title: string; body: string } =>
  // The description links the issue, so its text is not repeated.
  pullRequestText([issue ? { ...report, asked: "" } : report], {
    lead: issue ? `${START}\nCloses #${issue.number}.` : START,
    tail: END,
  });
