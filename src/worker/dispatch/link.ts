import type { Redis } from "ioredis";
import type { Repo } from "../../system/git/repo.ts";
import type { Context } from "../../turns/context.ts";
import type { Address } from "../address.ts";
import type { GitRemote } from "../git-remote.ts";
import type { OutagePolicy } from "./outage.ts";
import type { Pool } from "./pool.ts";

/** What the parts of a run's side share. */
export interface Link {
  context: Context;
  repo: Repo;
  address: Address;
  redis: Redis;
  remote: GitRemote;
  pool: Pool;
  outages: OutagePolicy;
  /** Identifies this workspace on this machine. */
  source: string;
  /** Takes a job's refs off the remote, in the background. */
  forget(job: string): void;
  /** By task or check: how many workers in a row were lost while they ran it. */
  losses: Map<string, number>;
}
