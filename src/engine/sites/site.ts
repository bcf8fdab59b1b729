import { rmSync } from "node:fs";
import { sendBack } from "../../board/gates.ts";
import type { Place, Turn, TurnEnd } from "../../board/state.ts";
import { readJson, writeJson } from "../../workspace/files/files.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { Context } from "../context.ts";
import { inPlace } from "./in-place.ts";
import { scratch } from "./scratch.ts";
import { documentFault } from "./stage-document.ts";
import { taskDiff } from "./task-diff.ts";
import { worktree } from "./worktree.ts";

/** A turn's folder, ready for it. `before` is how it stood, in whatever form its kind of site compares. */
export interface Site {
  cwd: string;
  before?: string;
  conflicts?: string[];
  /** The worktree that a scratch folder's outputs go to, if its task is isolated. */
  target?: Site;
}

export type Collected = Pick<TurnEnd, "changed" | "span" | "fault"> & { files: string[] };

export type TaskTurn = Turn & { task: string };

export interface SiteKind {
  /** Throws a `Failure` if the folder cannot be made ready. */
  prepare(context: Context, turn: TaskTurn, signal: AbortSignal): Promise<Site>;
  /** Keeps an execute turn's work. It may be called by a later run, so it rests on `site` alone. */
  collect(context: Context, turn: TaskTurn, site: Site, reported: boolean): Promise<Collected>;
}

const KINDS: Record<Place, SiteKind> = { "in-place": inPlace, worktree, scratch };

const sitePath = (workspace: Workspace, turn: string): string => workspace.local("turns", `${turn}.site.json`);

/** Where a live turn is working. */
export const siteOf = (workspace: Workspace, turn: string): Site | undefined => readJson(sitePath(workspace, turn));

export async function prepareSite(
  context: Context,
  turn: Turn,
  signal: AbortSignal,
): Promise<Site & { diff?: string }> {
  const { workspace, repo } = context;
  const { task } = turn;
  if (!task) return { cwd: workspace.project };
  const site = await KINDS[turn.place].prepare(context, { ...turn, task }, signal);
  writeJson(sitePath(workspace, turn.id), site);
  return turn.kind === "review" ? { ...site, diff: await taskDiff(repo, context.preview().state, task) } : site;
}

export async function collectSite(context: Context, turn: Turn, reported: boolean): Promise<Collected> {
  const { task } = turn;
  const site = siteOf(context.workspace, turn.id);
  if (!task || !site || turn.kind !== "execute") return { changed: false, files: [] };
  // A report in a hand-written file does not carry the turn's id, and the board may have taken it already.
  const { status } = context.preview().state.tasks.get(task) ?? {};
  const taken = status === "in-review" || status === "done";
  const collected = await KINDS[turn.place].collect(context, { ...turn, task }, site, reported || taken);
  if (reported || taken) collected.fault ??= documentFault(context.state, task, site.cwd);
  if (!collected.fault || reported || !taken) return collected;
  context.fold();
  const now = context.state.tasks.get(task);
  if (now) context.writer.commit(sendBack(context.state, now, collected.fault));
  // That cost an attempt, and a turn that counts as idle would cost another.
  return { ...collected, changed: true };
}

/** Once the turn's end is in the journal. */
export const forgetSite = (workspace: Workspace, turn: string): void =>
  rmSync(sitePath(workspace, turn), { force: true });
