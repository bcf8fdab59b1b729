import { rmSync, statSync, utimesSync } from "node:fs";
import type { Turn } from "../../core/board/turn.ts";
import type { ProviderName } from "../../core/protocol/settings/role.ts";
import type { ProviderEvent } from "../../providers/provider.ts";
import { providerOf } from "../../providers/registry.ts";
import type { Workspace } from "../../store/workspace.ts";
import { ifPossible, readJson, writeJson } from "../../system/files/files.ts";
import type { Circumstances } from "../../system/git/others-changes.ts";
import { type Repo, resolveRef } from "../../system/git/repo.ts";
import { keptSnapshot } from "../../system/git/snapshot.ts";
import { isSameProcess, ownIdentity, type ProcessIdentity } from "../../system/process/identity.ts";
import type { Context } from "../context.ts";
import { AgentActivity } from "./agent-activity.ts";

const HEARTBEAT_MS = 500;
/** After a run is killed, its watchdog ends the agents within this time. */
const WATCHDOG_MS = 2000;

interface Watch {
  head?: string;
  /** The snapshot that the turn started from. */
  tree?: string;
  run: ProcessIdentity;
}

const watchPath = (workspace: Workspace, turn: string): string => workspace.local("turns", `${turn}.watch.json`);

/** Takes the snapshot that a turn in the project's folder starts from, and notes what tells its edits from the user's. */
export async function beginWatch(workspace: Workspace, repo: Repo, turn: Turn): Promise<string> {
  const [tree, head] = await Promise.all([keptSnapshot(repo, { forgetIgnored: true }), resolveRef(repo, "HEAD")]);
  const path = watchPath(workspace, turn.id);
  writeJson(path, { head, tree, run: ownIdentity() } satisfies Watch);
  if (turn.byHand) return tree;
  // A heartbeat: after a crash, the file's mtime shows the latest time at which the agent could have made edits.
  const heartbeat = setInterval(() => {
    if (!ifPossible(() => utimesSync(path, new Date(), new Date()) ?? true)) clearInterval(heartbeat);
  }, HEARTBEAT_MS).unref();
  return tree;
}

/** Takes an event of a turn's process, if its provider can tell when the agent writes. */
export function hearActivity({ repo, run }: Context, turn: Turn, provider: ProviderName, event: ProviderEvent): void {
  const { effectOf } = providerOf(provider);
  if (!repo || !effectOf || turn.place !== "in-place" || turn.kind !== "execute") return;
  const activity = run.activities.get(turn.id) ?? new AgentActivity(repo, turn.startedAt, effectOf);
  run.activities.set(turn.id, activity);
  activity.hear(event);
}

export const startingTree = (workspace: Workspace, turn: Turn): string | undefined =>
  readJson<Watch>(watchPath(workspace, turn.id))?.tree;

/** What the watch has found out about others' changes. */
export async function circumstancesOf({ workspace, run: { activities } }: Context, turn: Turn): Promise<Circumstances> {
  const path = watchPath(workspace, turn.id);
  const watch = readJson<Watch>(path);
  const crashed = watch && !turn.byHand && !isSameProcess(watch.run, ownIdentity());
  const goneAt = crashed ? statSync(path).mtimeMs + HEARTBEAT_MS + WATCHDOG_MS : undefined;
  const isOthers = await activities.get(turn.id)?.close();
  activities.delete(turn.id);
  return { head: watch?.head, byHand: !!turn.byHand, goneAt, isOthers };
}

/** Call it only once the turn's end is in the journal: until then, a later run may have to collect the turn again. */
export const endWatch = (workspace: Workspace, turn: string): void =>
  rmSync(watchPath(workspace, turn), { force: true });
