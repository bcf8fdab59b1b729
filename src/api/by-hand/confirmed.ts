import { EXIT, Failure } from "../../core/protocol/failure.ts";
import { untrustedPowers } from "../../engine/start/trust.ts";
import type { Settings } from "../../store/settings.ts";
import type { Workspace } from "../../store/workspace.ts";
import { repoOf } from "../fold.ts";

/** For a session on the user's terminal, which has no way to show a cloned workspace's commands first. */
export async function refuseUnconfirmed(workspace: Workspace, settings: Settings): Promise<void> {
  if (!(await untrustedPowers(workspace, settings, await repoOf(workspace)))) return;
  throw new Failure(
    "This workspace came from elsewhere, and its commands are not confirmed. See and confirm them with: rounds run",
    EXIT.waiting,
  );
}
