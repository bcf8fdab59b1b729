import { Failure } from "../../core/protocol/failure.ts";
import { loadState } from "../../store/journal/history.ts";
import type { Workspace } from "../../store/workspace.ts";
import { repoOf } from "../fold.ts";
import { land, planLanding } from "../land/land.ts";
import { type ReportHead, reportHead } from "../report/report.ts";
import type { Summary } from "./summary.ts";

/** What `--land` did with a goal. `head` is its report as it then stands. */
export type AutoLanding = { head: ReportHead } & (
  | { kind: "landed" }
  | { kind: "unfinished" | "not-verified" | "nothing" }
  | { kind: "refused"; reason: string }
);

/** Merges a goal into the user's branch without asking, but only if it is `verified`. */
export async function landVerified(workspace: Workspace, goal: string): Promise<AutoLanding> {
  const repo = await repoOf(workspace);
  const readHead = (): Promise<ReportHead> => reportHead({ workspace, state: loadState(workspace).state }, repo, goal);
  const head = await readHead();
  if (head.status !== "done") return { kind: "unfinished", head };
  if (head.where.kind === "landed") return { kind: "landed", head };
  if (head.where.kind === "nowhere") return { kind: "nothing", head };
  if (head.proof !== "verified") return { kind: "not-verified", head };
  try {
    const plan = await planLanding(workspace, head.id);
    if (!plan) return { kind: "nothing", head };
    if (plan.open.length > 0) return { kind: "unfinished", head };
    await land(workspace, plan, { kind: "merge", unattended: true });
    return { kind: "landed", head: await readHead() };
  } catch (error) {
    if (error instanceof Failure) return { kind: "refused", reason: error.message, head };
    throw error;
  }
}

export function describeLanding(landing: AutoLanding): string {
  const { id, proof = "unverified" } = landing.head;
  switch (landing.kind) {
    case "landed":
      return `${id} is landed.`;
    case "unfinished":
      return `${id} was not landed: it is not finished.`;
    case "nothing":
      return `${id} was not landed: it has no work that waits.`;
    case "not-verified":
      return `${id} was not landed: it is ${proof}, and --land takes only verified work. Land it yourself with: rounds land ${id}`;
    case "refused":
      return `${id} was not landed. ${landing.reason}`;
  }
}

/** Lands each goal that a run reports on, once the run has released the workspace's lock. */
export async function landGoals(workspace: Workspace, summary: Summary): Promise<Summary> {
  const landings: AutoLanding[] = [];
  for (const { id } of summary.reports) landings.push(await landVerified(workspace, id));
  return { ...summary, landings, reports: summary.reports.map((report, n) => ({ ...report, ...landings[n]?.head })) };
}

export const allLanded = ({ landings = [] }: Summary): boolean =>
  landings.length > 0 && landings.every(({ kind }) => kind === "landed");
