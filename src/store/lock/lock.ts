import { rmSync, statSync, truncateSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Failure } from "../../core/protocol/failure.ts";
import { shellWords } from "../../core/protocol/text/shell-words.ts";
import { createFile, ifPossible, ifThere, listFolder } from "../../system/files/files.ts";
import { isVisible, ownIdentity, type ProcessIdentity } from "../../system/process/identity.ts";
import type { Workspace } from "../workspace.ts";
import { leaseHolder, renewLease } from "./lease.ts";

const MAX_TRIES = 1000;

/** A `run` keeps the lock until it ends. A `command` is gone in a moment, so others wait for it. */
export type Holder = ProcessIdentity & { kind: "run" | "command"; workspace?: string };

export type Locking = { kind: "taken"; release(): void } | { kind: "busy"; holder: Holder };

/**
 * Taking the lock creates the next numbered file exclusively, and the highest number is the holder. A killed process's
 * lock is therefore free at once, with no timeout and no race to delete a stale file.
 */
export function tryLock(workspace: Workspace, kind: Holder["kind"]): Locking {
  // Each retry means that another process took and released the lock in between.
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const latest = generations(workspace).at(-1) ?? 0;
    const holder = holderOf(workspace, latest);
    if (holder) return { kind: "busy", holder };

    const own = lockFile(workspace, latest + 1);
    if (!createFile(own, JSON.stringify({ ...ownIdentity(), kind, workspace: workspace.root }))) continue;
    const all = generations(workspace);
    // A slow process may have recreated an old, deleted number. It has the lock only if its number is the highest.
    if (all.at(-1) !== latest + 1) continue;
    for (const old of all.slice(0, -1)) rmSync(lockFile(workspace, old), { force: true, recursive: true });
    const stopRenewing = renewLease(own);
    const release = (): void => {
      stopRenewing();
      ifThere(() => truncateSync(own));
    };
    return { kind: "taken", release };
  }
  throw new Failure(
    `The lock in ${workspace.local("lock")} does not work. End every rounds process, and delete that folder.`,
  );
}

/** Waits for any command that holds the lock. It is busy only if a run does, or a command that hangs. */
export async function takeLock(workspace: Workspace, kind: Holder["kind"]): Promise<Locking> {
  for (let waited = 0; ; waited += 10) {
    const locking = tryLock(workspace, kind);
    if (locking.kind === "taken" || locking.holder.kind === "run" || waited > 60_000) return locking;
    await sleep(10);
  }
}

export function liveRun(workspace: Workspace): Holder | undefined {
  const holder = holderOf(workspace, generations(workspace).at(-1) ?? 0);
  return holder?.kind === "run" ? holder : undefined;
}

/**
 * A project that was copied during a run has a copy of its lock. The copy stays locked, since its recovery would end the
 * original's agents, but that run will never answer it.
 */
export function refuseIfCopied({ root }: Workspace, run: Holder): void {
  const original = run.workspace;
  if (!original || original === root || !isVisible(run)) return;
  const inode = ifPossible(() => statSync(original).ino);
  if (inode === undefined || inode === statSync(root).ino) return;
  throw new Failure(
    `This project was copied while a run was live in ${original}, and is free once that run has ended. To end it: ${shellWords(["cd", original])} && rounds stop`,
  );
}

const lockFile = (workspace: Workspace, generation: number): string => workspace.local("lock", String(generation));

const generations = (workspace: Workspace): number[] =>
  listFolder(workspace.local("lock"))
    .filter(({ name }) => /^[1-9]\d{0,14}$/.test(name))
    .map(({ name }) => Number(name))
    .sort((a, b) => a - b);

const holderOf = (workspace: Workspace, generation: number): Holder | undefined =>
  leaseHolder(lockFile(workspace, generation));
