import { randomBytes } from "node:crypto";
import type { Check, CheckOutput } from "../../core/proof/test-result.ts";
import { SetupFailed } from "../../turns/folders/worktree.ts";
import { jobRef } from "../git-remote.ts";
import { type CheckPayload, checkResultSchema, type WorkerInfo } from "../wire.ts";
import { keepsLosingWorkers, REPEATED_LOSSES, RemoteJob } from "./job.ts";
import type { Link } from "./link.ts";
import { refuseStopped } from "./outage.ts";
import { checkSnapshot } from "./snapshot.ts";

/** Runs a check on a worker, and retries on another if that one is lost. A check has no effects, so that is safe. */
export async function checkRemotely(
  link: Link,
  { name: check, command }: Check,
  code: Pick<CheckPayload, "commit" | "base" | "selection" | "timeoutMs">,
  signal: AbortSignal,
): Promise<CheckOutput> {
  const { context, pool, outages, remote, source } = link;
  const payload: CheckPayload = { ...checkSnapshot(link, { [check]: command }), ...code, check };
  const runOn = async (worker: WorkerInfo, job: string) => {
    const label = `check ${check} on ${worker.name}`;
    const remoteJob = new RemoteJob(
      link,
      { job, lane: "checks", worker },
      { schema: checkResultSchema, signal },
      payload,
    );
    context.emit({ kind: "bot-busy", label, busy: true });
    const ended = await remoteJob.run().finally(() => context.emit({ kind: "bot-busy", label, busy: false }));
    return { worker, ended };
  };

  for (;;) {
    const job = `check-${randomBytes(8).toString("hex")}`;
    const { worker, ended } = await outages
      .withRemote(() => remote.push(code.commit, jobRef(source, job, "in")), signal)
      .then(() => pool.withWorker({ signal }, (worker) => runOn(worker, job)))
      .finally(() => link.forget(job));
    refuseStopped(signal);
    if (keepsLosingWorkers(link, `check:${check}`, ended))
      return {
        kind: "timed-out",
        output: `${REPEATED_LOSSES}.`,
        startedAt: Date.now(),
        durationMs: 0,
        tests: [],
        failureLines: [],
      };
    const result = ended.kind === "done" ? ended.result : undefined;
    if (result?.verdict === "setup-failed")
      throw new SetupFailed(context.settings.config.setup ?? "", `the clone of worker ${worker.name}`, result.output);
    if (result?.verdict === "ran")
      return { ...result.run, output: `${result.run.output.trimEnd()}\n(on worker ${worker.name})` };
    const why = ended.kind === "lost" ? ended.why : `worker ${worker.name} stopped it`;
    context.note(`The check ${check} goes back on the queue: ${why}.`);
  }
}
