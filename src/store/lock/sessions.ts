import { rmSync } from "node:fs";
import { listFolder, writeJson } from "../../system/files/files.ts";
import { ownIdentity } from "../../system/process/identity.ts";
import type { Workspace } from "../workspace.ts";
import { leaseHolder, renewLease } from "./lease.ts";

/**
 * Marks an agent as open in a `rounds turn` session, for as long as this process lives or until the returned function
 * is called.
 */
export function markSession(workspace: Workspace, agent: string): () => void {
  const path = workspace.local("by-hand", agent);
  writeJson(path, ownIdentity());
  const stopRenewing = renewLease(path);
  return () => {
    stopRenewing();
    rmSync(path, { force: true });
  };
}

export function agentsInSession(workspace: Workspace): string[] {
  return listFolder(workspace.local("by-hand")).flatMap(({ name }) =>
    leaseHolder(workspace.local("by-hand", name)) ? [name] : [],
  );
}
