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

const watchPath = (workspace: Workspace, turn: Turn): string => workspace.local("turns", `${turn.id}.watch.json`);

/** Takes the snapshot that a turn in the project's folder starts from, and notes what tells its edits from the user's. */
export async function beginWatch(workspace: Workspace, repo: Repo, turn: Turn): Promise<string> {
  const [tree, head] = await Promise.all([keptSnapshot(repo, { forgetIgnored: true }), resolveRef(repo, "HEAD")]);
  const path = watchPath(workspace, turn);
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
  readJson<Watch>(watchPath(workspace, turn))?.tree;

/** Calls `collect` with what the watch recorded, and then ends the watch. */
export async function endWatch<T>(
  { workspace, run: { activities } }: Context,
  turn: Turn,
  collect: (known: Circumstances) => Promise<T>,
): Promise<T> {
  const path = watchPath(workspace, turn);
  const watch = readJson<Watch>(path);
  const crashed = watch && !turn.byHand && !isSameProcess(watch.run, ownIdentity());
  const goneAt = crashed ? statSync(path).mtimeMs + HEARTBEAT_MS + WATCHDOG_MS : undefined;
  const isOthers = await activities.get(turn.id)?.close();
  activities.delete(turn.id);
  const collected = await collect({ head: watch?.head, byHand: !!turn.byHand, goneAt, isOthers });
  rmSync(path, { force: true });
  return collected;
}
