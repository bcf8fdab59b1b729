import { doubtsAbout } from "../../engine/start/trust.ts";
import { EXIT, Failure } from "../../protocol/failure.ts";
import type { Setup } from "../../workspace/setup.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { repoOf } from "../fold.ts";

/** For a session on the user's terminal, which has no way to show a cloned workspace's commands first. */
export async function refuseUnconfirmed(workspace: Workspace, setup: Setup): Promise<void> {
  if (!(await doubtsAbout(workspace, setup, await repoOf(workspace)))) return;
  throw new Failure(
    "This workspace came from elsewhere, and its commands are not confirmed. See and confirm them with: rounds run",
    EXIT.waiting,
  );
}
