import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { Failure } from "../core/protocol/failure.ts";
import { oneLine } from "../core/protocol/text/plain-text.ts";
import { git, outputOf, tryGit } from "../system/git/run.ts";
import { keepSecret } from "../system/secrets/redact.ts";
import { maskUrls } from "./address.ts";

/** The remote could not be reached, or refused. It may do better later. */
export class RemoteFault extends Failure {}

const SHORT_TIMEOUT_MS = 30_000;

/** Outside `refs/heads`, so that they start no CI and no clone fetches them. */
const refsOf = (source: string): string => `refs/rounds/jobs/${source}`;

/** Each job has refs of its own, so a worker that returns late can move nothing that another job reads. */
export const jobRef = (source: string, job: string, way: "in" | "out"): string => `${refsOf(source)}/${job}-${way}`;

/** The git remote that code travels through, as seen from the repository at `top`. */
export class GitRemote {
  readonly shown: string;
  private readonly url: string;

  constructor(
    private readonly top: string,
    given: string,
  ) {
    this.url = locate(given);
    this.shown = maskUrls(given);
    const { protocol = "", username, password } = URL.parse(given) ?? {};
    const secret = protocol.startsWith("http") && (password || username);
    if (secret) keepSecret(secret);
  }

  /** Throws unless the remote answers. */
  async list(source: string): Promise<string[]> {
    const lines = await this.run(["ls-remote"], [`${refsOf(source)}/*`], SHORT_TIMEOUT_MS);
    return lines.split("\n").flatMap((line) => line.split("\t")[1] ?? []);
  }

  async push(commit: string, ref: string): Promise<void> {
    await this.run(["push", "--quiet", "--no-follow-tags", "--recurse-submodules=no"], [`${commit}:${ref}`]);
  }

  /** Fetches a ref as `local`, and returns its commit, or nothing if the remote has no such ref. */
  async fetch(ref: string, local: string, { distrust = false } = {}): Promise<string | undefined> {
    const flags = ["--quiet", "--no-tags", "--no-prune", "--no-write-fetch-head", "--no-recurse-submodules"];
    try {
      await this.run([...(distrust ? ["-c", "fetch.fsckObjects=true"] : []), "fetch", ...flags], [`+${ref}:${local}`]);
    } catch (error) {
      if (error instanceof RemoteFault && /couldn't find remote ref|fsck error/.test(error.message)) return undefined;
      throw error;
    }
    return git(this.top, ["rev-parse", local]);
  }

  async remove(refs: string[]): Promise<void> {
    const deletions = refs.map((ref) => `:${ref}`);
    if (refs.length > 0) await this.run(["push", "--quiet", "--no-follow-tags"], deletions, SHORT_TIMEOUT_MS);
  }

  private async run(command: string[], refs: string[], timeoutMs?: number): Promise<string> {
    const ran = await tryGit(this.top, [...command, "--", this.url, ...refs], { timeoutMs });
    if (ran.code === 0) return ran.stdout;
    throw new RemoteFault(`The git remote ${this.shown} cannot be used: ${oneLine(maskUrls(outputOf(ran)), 600)}`);
  }
}

/** Git runs in another folder than the user's, so a path is made absolute. A bare word is a remote's name. */
export const locate = (given: string): string => (/[/.]/.test(given) && existsSync(given) ? resolve(given) : given);
