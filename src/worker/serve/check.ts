import { join } from "node:path";
import { emptyState } from "../../core/board/state.ts";
import { runCheck } from "../../engine/proof/run-check.ts";
import { Stopped } from "../../turns/bot-command.ts";
import { whenFree } from "../../turns/folders/subject.ts";
import { readyWorktree, SetupFailed } from "../../turns/folders/worktree.ts";
import type { CheckPayload, CheckResult } from "../wire.ts";
import type { WorkerContext } from "./context.ts";
import type { JobChannel } from "./job-channel.ts";
import { withReplica } from "./replica.ts";

export async function takeCheck(
  worker: WorkerContext,
  payload: CheckPayload,
  { id, signal }: JobChannel,
): Promise<CheckResult> {
  if (signal.aborted) return { verdict: "stopped" };
  const { check, commit, base, selection, timeoutMs } = payload;
  const repo = await worker.clone.fetch(id, payload);
  const replica = { ...payload, home: join(worker.folder, "checks"), state: emptyState(), repo, emit() {} };
  const result = await withReplica(replica, async (context): Promise<CheckResult> => {
    const open = async () => ({ cwd: await readyWorktree(context, { name: "_checks", from: commit }, signal), base });
    const command = context.settings.config.checks[check] ?? "false";
    const subject = { tree: commit, folder: "_checks", open };
    const run = await whenFree(context, subject, () =>
      runCheck(context, { name: check, command }, subject, { signal, selection, timeoutMs }),
    );
    return { verdict: "ran", run };
  }).catch((error): CheckResult => {
    if (error instanceof SetupFailed) return { verdict: "setup-failed", output: error.output };
    if (error instanceof Stopped) return { verdict: "stopped" };
    throw error;
  });
  worker.say(`check ${check}: ${result.verdict === "ran" ? result.run.kind : result.verdict}`);
  return result;
}
