import { hostname } from "node:os";
import { Failure } from "../../core/protocol/failure.ts";
import { isModel } from "../../core/protocol/settings/abilities.ts";
import { agentNamed } from "../../store/settings.ts";
import { digest } from "../../system/files/digest.ts";
import type { Context } from "../../turns/context.ts";
import { TurnJob } from "../../turns/job.ts";
import type { OpenRemote } from "../../turns/remote.ts";
import type { Address } from "../address.ts";
import { connect } from "../connection.ts";
import { GitRemote, jobRef } from "../git-remote.ts";
import { describeWorker } from "../roster.ts";
import { checkRemotely } from "./check.ts";
import type { Link } from "./link.ts";
import { OutagePolicy } from "./outage.ts";
import { Pool } from "./pool.ts";
import { RemoteTurn } from "./turn.ts";

/** Gives a run its workers. `url` is the git remote that they fetch from, or its name. */
export const workersAt =
  (address: Address, url: string): OpenRemote =>
  async (context, onRoom) => {
    const { repo, remote, source } = await openRemote(context, url);
    const redis = await connect(address);
    const outages = new OutagePolicy(context);
    const pool = new Pool(redis, address, outages, (worker) => {
      context.note(`Worker ${describeWorker(worker)}`);
      onRoom(pool.workers.reduce((sum, { concurrency }) => sum + concurrency, 0));
    });
    let tidying = Promise.resolve();
    const forget = (job: string): void => {
      const refs = [jobRef(source, job, "in"), jobRef(source, job, "out")];
      tidying = tidying.then(() => remote.remove(refs)).catch(() => {});
    };
    const link: Link = { context, repo, address, redis, remote, pool, outages, source, forget, losses: new Map() };
    await pool.open();

    return {
      payer(agent) {
        const role = agentNamed(context.settings, agent);
        const payers = pool.fit(role).map(({ providers }) => providers[role.provider]);
        if (!isModel(role)) return "none";
        // Until a worker reports otherwise, assume that an API key pays, so that the dollar limit applies.
        return payers.length > 0 && !payers.includes("api-key") ? (payers[0] ?? "none") : "api-key";
      },
      converse: (job, workFolder, prompt) => new RemoteTurn(link, job).take(workFolder, prompt),
      check: (check, code, signal) => checkRemotely(link, check, code, signal),
      recall(turn) {
        const job = new TurnJob(turn);
        job.stop("rounds itself was stopped");
        return new RemoteTurn(link, job).recall();
      },
      async close() {
        pool.close();
        redis.disconnect();
        // A killed run and a late worker leave refs too. What cannot be removed now, the next run removes.
        await tidying.then(async () => remote.remove(await remote.list(source))).catch(() => {});
      },
    };
  };

async function openRemote(
  { repo, workspace }: Context,
  url: string,
): Promise<Pick<Link, "repo" | "remote" | "source">> {
  if (!repo)
    throw new Failure(
      `Code reaches the workers through git, and ${workspace.project} is not a git repository. Run git init, commit, and add a remote.`,
    );
  const remote = new GitRemote(repo.top, url);
  const source = digest(`${hostname()} ${workspace.root}`);
  await remote.list(source).catch((error: Error) => {
    throw new Failure(`${error.message}\nName the remote that the workers use with: --repo <name or git URL>`);
  });
  return { repo, remote, source };
}
