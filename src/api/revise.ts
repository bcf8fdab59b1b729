import { unarchive } from "../core/board/archive.ts";
import { type State, workOf } from "../core/board/state.ts";
import { EXIT, Failure } from "../core/protocol/failure.ts";
import { oneLine } from "../core/protocol/text/plain-text.ts";
import { loadState } from "../store/journal/history.ts";
import type { Workspace } from "../store/workspace.ts";
import { ownRecord, recordBranch } from "../system/git/branches.ts";
import { isAncestor, type Repo, resolveRef } from "../system/git/repo.ts";
import { retireBranch } from "../system/git/worktree.ts";
import { keptSession, storeSession } from "../turns/sessions.ts";
import { theUser } from "./caller.ts";
import { fold, heldBy } from "./fold.ts";
import { othersCommits } from "./github/branch.ts";
import { isUnderWay, readPullRecord } from "./github/record.ts";
import { act } from "./messages/act.ts";
import type { Fields } from "./messages/send.ts";
import { paragraphs } from "./plans/plan.ts";
import { repoOf } from "./repo.ts";
import { type GoalTasks, goalTasks } from "./report/goal-tasks.ts";
import { isInHead, type Whereabouts, whereabouts } from "./report/whereabouts.ts";
import { goalParallel } from "./run/goal-parallel.ts";

/** A remark on one place in the change. `code` is the text there as the writer saw it, since lines move. */
export interface LineComment {
  file: string;
  line?: number;
  code?: string;
  words: string;
}

export interface RevisionRequest {
  words?: string;
  comments?: LineComment[];
  /** A branch to merge into the work first. */
  merge?: string;
}

export interface Revised {
  /** The goal, which is open again. */
  id: string;
  /** Its work is in the project's folder, and the revision belongs there too. */
  inPlace: boolean;
  /** The turns at a time that the user chose for the goal, if they did. */
  parallel?: number;
  /** Such as that a secret in the words was redacted. */
  notes: string[];
}

/** Reopens a goal with the user's words. A run then goes on with it. `ref` is any task of the goal. */
export async function revise(workspace: Workspace, ref: string, request: RevisionRequest): Promise<Revised> {
  const user = theUser(workspace, "revise a goal");
  const current = loadState(workspace).state;
  const found = goalTasks(workspace, current, ref);
  const { id, status } = found.goal;
  const fields = revisionMessage(id, request);
  const repo = await repoOf(workspace);
  const where = await whereabouts(workspace, repo, found);
  const pull = readPullRecord(workspace, id);
  const asked = request.merge === undefined ? [] : [await commitToMerge(repo, where, request.merge)];

  if (repo && status === "done") await readyBranch(workspace, repo, found);
  if (!current.tasks.has(id)) await restore(workspace, found);
  const pushed = repo && pull?.pushed && isUnderWay(pull) ? await othersCommits(repo, pull).catch(() => []) : [];
  const merge = [...pushed, ...asked];
  const { notes } = await act(workspace, user, { ...fields, merge: merge.length > 0 ? merge : undefined });
  resumeConversation(workspace, found.state, id);
  return { id, inPlace: where.kind === "in-place", parallel: goalParallel(workspace, id), notes };
}

async function commitToMerge(repo: Repo | undefined, where: Whereabouts, branch: string): Promise<string> {
  if (!repo || where.kind === "in-place")
    throw new Failure(
      "--merge is for work on a branch, and this is in the project's folder. Leave it out.",
      EXIT.usage,
    );
  const commit = await resolveRef(repo, branch);
  if (commit) return commit;
  throw new Failure(`There is no branch "${branch}" to merge. See yours with: git branch`, EXIT.usage);
}

/** The message that asks for a revision. */
export function revisionMessage(id: string, { words = "", comments = [] }: RevisionRequest): Fields {
  const said = comments.filter((comment) => comment.words.trim());
  const body = paragraphs(words, ...said.map(commentText));
  if (!body) throw new Failure(`Say what to change, as in: rounds revise ${id} "use the existing helper"`, EXIT.usage);
  return {
    type: "answer",
    verdict: "revise",
    ref: id,
    subject: oneLine(words.trim() || (said[0]?.words ?? ""), 200),
    body,
  };
}

const commentText = ({ file, line, code, words }: LineComment): string =>
  [`On ${oneLine(file)}${line ? `, line ${line}` : ""}:`, code && fenced(code), words.trim()]
    .filter(Boolean)
    .join("\n");

/** Text in a code fence that it cannot close. */
export function fenced(text: string): string {
  const fence = "`".repeat(Math.max(2, ...(text.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return `${fence}\n${text.trimEnd()}\n${fence}`;
}

/** Makes the goal's agent resume its session on the goal, however old that is. */
export function resumeConversation(workspace: Workspace, state: State, id: string): void {
  const agent = state.tasks.get(id)?.assignee;
  const kept = agent && keptSession(workspace, agent);
  if (kept && kept.task === id) storeSession(workspace, agent, { ...kept, revised: true });
}

/** Delivered work goes on from the user's branch if that has it, and otherwise from where it was left. */
async function readyBranch(workspace: Workspace, repo: Repo, { state, goal, tasks }: GoalTasks): Promise<void> {
  const branch = tasks.map(({ id }) => workOf(state, id).branch?.goal).findLast(Boolean);
  const tip = branch && (await resolveRef(repo, branch));
  const record = branch && ownRecord(repo, branch);
  if (!tip || !record || (await isAncestor(repo, tip, "HEAD"))) return;

  const pull = readPullRecord(workspace, goal.id);
  if (pull?.pull?.state === "open") return;
  const merged = pull?.pull?.state === "merged" && tip === record.delivered ? pull : undefined;
  const hasMerge = merged?.mergeCommit && (await isAncestor(repo, merged.mergeCommit, "HEAD"));
  if (hasMerge || (await isInHead(repo, tip))) {
    // The work was squashed or rebased, so git would treat these branches as unmerged.
    for (const name of [workOf(state, goal.id).branch?.name, branch]) if (name) await retireBranch(repo, name);
  } else if (merged) {
    throw new Failure(
      `${goal.id} was merged on GitHub, and your branch does not have it yet. Bring it in, then revise again: git switch ${merged.base} && git pull`,
    );
  } else recordBranch(repo, branch, { ...record, delivered: undefined });
}

async function restore(workspace: Workspace, { state, goal }: GoalTasks): Promise<void> {
  const folded = await fold(workspace, ...unarchive(goal, workOf(state, goal.id)));
  if (folded.kind === "busy") throw heldBy(folded.run);
}
