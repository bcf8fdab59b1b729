import { mkdirSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "../../core/protocol/failure.ts";
import type { Repo } from "../../system/git/repo.ts";
import { git } from "../../system/git/run.ts";
import { queued } from "../../system/queued.ts";
import { GitRemote, jobRef } from "../git-remote.ts";
import type { CheckPayload } from "../wire.ts";

type Code = Pick<CheckPayload, "source" | "commit" | "prefix" | "folder">;

/** A worker's own repository. It has no checkout: jobs run in its worktrees, and `copy` takes files from its folder. */
export class Clone {
  readonly remote: GitRemote;
  /** The agent that last used each worktree, and whether that is in use. */
  private readonly slots: { agent: string; busy: boolean }[] = [];

  static async open(folder: string, url: string): Promise<Clone> {
    mkdirSync(folder, { recursive: true });
    await git(folder, ["init", "--quiet"]);
    const clone = new Clone(realpathSync(folder), url);
    await clone.remote.list("any");
    return clone;
  }

  private constructor(
    readonly top: string,
    url: string,
  ) {
    this.remote = new GitRemote(top, url);
  }

  /** Fetches a job's commit, and returns the repository as the job's project lies in it. */
  async fetch(job: string, { source, commit, prefix, folder }: Code): Promise<Repo> {
    const { top, remote } = this;
    // Always fetch into the same ref, so that git negotiates from it and sends only new objects.
    await queued(`fetch ${top}`, async () => {
      if ((await remote.fetch(jobRef(source, job, "in"), "refs/rounds/latest")) !== commit)
        throw new Failure(`${remote.shown} lacks the job's commit. Give it the --repo that the run pushes to`);
      // Move HEAD to the commit, so that the search for drafts stops there.
      await git(top, ["update-ref", "--no-deref", "HEAD", commit]);
    });
    const [project, gitDir] = [join(top, prefix), join(top, ".git")];
    mkdirSync(project, { recursive: true });
    return { top, project, prefix, gitDir, commonDir: gitDir, workspace: top, leftOut: [join(prefix, folder)] };
  }

  /** Calls `work` with the name of a free worktree, preferring the one that the agent's session last used. */
  async withSlot<T>(agent: string, work: (name: string) => Promise<T>): Promise<T> {
    const free = this.slots.filter(({ busy }) => !busy);
    const slot = free.find((slot) => slot.agent === agent) ?? free[0] ?? { agent, busy: false };
    if (!this.slots.includes(slot)) this.slots.push(slot);
    Object.assign(slot, { agent, busy: true });
    try {
      return await work(`_turns-${this.slots.indexOf(slot) + 1}`);
    } finally {
      slot.busy = false;
    }
  }
}
