import { Failure } from "../../core/protocol/failure.ts";
import { readView } from "../../store/view.ts";
import type { Workspace } from "../../store/workspace.ts";
import { heads } from "../../system/git/branches.ts";
import { isAncestor, resolveRef } from "../../system/git/repo.ts";
import { branchDiff } from "../../system/git/worktree.ts";
import { describeEntangled, planCommit } from "../land/in-place.ts";
import { planLanding } from "../land/land.ts";
import { needRepo } from "../land/preconditions.ts";
import { repoOf } from "../repo.ts";
import { goalReport, reportDiff } from "../report/report.ts";
import { describeWhere, sectionsOf } from "../report/wording.ts";
import { diffFiles } from "./diff-files.ts";
import { droppedBranch, type Shown } from "./landing.ts";

export type LandingOffer =
  /** `isBehind`: the target has commits that the work lacks, so the two may conflict. */
  | ({ kind: "merge" | "commit"; commits: string[]; warnings: string[]; isBehind?: boolean } & Shown)
  /** Why it cannot be landed now. */
  | { kind: "refused"; reason: string };

/** A goal's report, with proof, flags and reviews first. The list of files is left out, as the diff has one. */
export async function reviewOf(workspace: Workspace, id: string) {
  const repo = await repoOf(workspace);
  const report = await goalReport(readView(workspace), repo, id, { listFiles: false });
  const isDone = report.status === "done";
  const kept = report.where.kind === "delivered" && droppedBranch(report.id, report.where.commit);
  const isDropped = !!(isDone && repo && kept && (await resolveRef(repo, heads(kept))));
  const sections = sectionsOf(report);
  const isStory = ({ about }: (typeof sections)[number]): boolean => about === "story";
  return {
    sections: [...sections.filter((section) => !isStory(section)), ...sections.filter(isStory)],
    checks: report.evidence.checks,
    isDropped,
    canLand: isDropped || report.next.some(({ kind }) => kind === "land" || kind === "commit" || kind === "push"),
    where: isDropped
      ? `You dropped this work. Its commits are kept on the branch ${kept}.`
      : describeWhere(report.where, isDone),
  };
}

/** A goal's whole diff, and the offer to land it. The offer is read first, so it never covers unseen commits. */
export async function changeOf(workspace: Workspace, id: string) {
  const repo = await repoOf(workspace);
  const offer = repo && (await offerFor(workspace, id).catch(asRefusal));
  return { offer, diff: diffFiles((await reportDiff(readView(workspace), repo, id)).diff) };
}

/** For the branch of the tasks that have no goal, and so no report. Null if nothing waits on it. */
export async function landingOf(workspace: Workspace, branch: string) {
  const plan = await planLanding(workspace, branch);
  if (!plan) return null;
  return { ...plan, diff: diffFiles(await branchDiff(await needRepo(workspace), "HEAD", plan.tip)) };
}

async function offerFor(workspace: Workspace, id: string): Promise<LandingOffer | undefined> {
  const merge = await planLanding(workspace, id);
  if (merge) {
    const { goal, tip, target, commits, open } = merge;
    const warnings = open.map((task) => `${task.id} is still open, and its work is not included.`);
    const isBehind = !(await isAncestor(await needRepo(workspace), "HEAD", tip));
    return { kind: "merge", goal, tip, target, commits, warnings, isBehind };
  }
  const commit = await planCommit(workspace, id);
  if (!commit) return undefined;
  const { tree: tip, target, entangled } = commit;
  return { kind: "commit", goal: id, tip, target, commits: [], warnings: entangled.map(describeEntangled) };
}

function asRefusal(error: unknown): LandingOffer {
  if (error instanceof Failure) return { kind: "refused", reason: error.message };
  throw error;
}
