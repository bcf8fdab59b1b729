import { statSync } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { keepSnapshots, keptSnapshots } from "./kept-snapshots.ts";
import { changesBetween, commitTree, mergeTrees, PATCH } from "./objects.ts";
import { fromProject } from "./paths.ts";
import { type IndexEnv, withIndexCopy } from "./private-index.ts";
import { type Repo, resolveRef } from "./repo.ts";
import { git } from "./run.ts";
import { scopeOf, snapshotIndex, updateIndex } from "./snapshot-index.ts";
import { withoutGc } from "./without-gc.ts";

/** The snapshots on either side of a turn. */
export type Span = { before: string; after: string };

/** Even a kept snapshot shares objects with HEAD, which the user may rewrite and prune. `write-tree` would notice. */
const REUSE_MS = 1000;

const NOT_HERE =
  "# A change that was made in the project's folder cannot be shown: its snapshots are in another clone, or were pruned.\n";

/** The tree of the project's working files. Untracked ones are included, unless they are ignored, large or secret. */
export function snapshot(repo: Repo, { forgetIgnored = false } = {}): Promise<string> {
  const index = snapshotIndex(repo);
  const take = () =>
    withIndexCopy(repo, index, async (env) => {
      await updateIndex(repo, env, forgetIgnored);
      const tree = await treeOf(repo, env);
      await rename(env.GIT_INDEX_FILE, index);
      return tree;
    });
  // The index is only a cache, and gc may have pruned what it names.
  return take().catch(() => rm(index, { force: true }).then(take));
}

/** One turn's last snapshot is nearly always the next one's first. */
async function treeOf(repo: Repo, env: IndexEnv): Promise<string> {
  const indexId = (): string => {
    const { ino, size, mtimeNs } = statSync(env.GIT_INDEX_FILE, { bigint: true });
    return `${ino} ${size} ${mtimeNs}`;
  };
  const last = repo.lastSnapshot;
  const isRecent = last && performance.now() - last.at < REUSE_MS;
  if (isRecent && last.index === indexId() && keptSnapshots(repo).includes(last.tree)) return last.tree;
  const tree = await git(repo.top, ["write-tree"], { env });
  repo.lastSnapshot = { index: indexId(), tree, at: performance.now() };
  return tree;
}

/** A snapshot that gc leaves alone. */
export function keptSnapshot(repo: Repo, options?: { forgetIgnored: boolean }): Promise<string> {
  const take = async (): Promise<string> => {
    const tree = await snapshot(repo, options);
    await keepSnapshots(repo, [tree]);
    return tree;
  };
  return withoutGc(repo, take);
}

/** The spans whose trees this clone has. Snapshots are never pushed, and old ones are pruned. */
export async function knownSpans(repo: Repo, spans: Span[]): Promise<Span[]> {
  if (spans.length === 0) return [];
  const input = spans.map(({ before, after }) => `${before}\n${after}\n`).join("");
  const types = (await git(repo.top, ["cat-file", "--batch-check=%(objecttype)"], { input })).split("\n");
  return spans.filter((_, n) => types[2 * n] === "tree" && types[2 * n + 1] === "tree");
}

/** A dangling commit on top of HEAD with a snapshot's files, since test tools need commits and not trees. */
export async function snapshotCommit(repo: Repo, tree: string): Promise<string> {
  const head = await resolveRef(repo, "HEAD");
  if (!head) return commitTree(repo, tree, [], "Snapshot");
  const whole = await withIndexCopy(repo, "", async (env) => {
    await git(repo.top, ["read-tree", head], { env });
    await git(repo.top, ["reset", "--quiet", tree, "--", ...scopeOf(repo)], { env });
    return git(repo.top, ["write-tree"], { env });
  });
  return commitTree(repo, whole, [head], "Snapshot");
}

export async function changedFiles(repo: Repo, span: Span): Promise<string[]> {
  const changes = await changesBetween(repo, span.before, span.after);
  return fromProject(
    repo,
    changes.map(({ file }) => file),
  );
}

/** One diff for all spans. A span that builds on lines which others changed in between starts a diff of its own. */
export async function spansDiff(repo: Repo, spans: Span[]): Promise<string> {
  const combined: Span[] = [];
  const known = await knownSpans(repo, spans);
  for (const span of known.filter(({ before, after }) => before !== after)) {
    const last = combined.at(-1);
    const merge = last && (await mergeTrees(repo, span.before, last.after, span.after));
    if (last && merge?.kind === "clean") last.after = merge.tree;
    else combined.push({ ...span });
  }
  const diffs = await Promise.all(
    combined.map(({ before, after }) => git(repo.project, [...PATCH, "--relative", before, after, "--"])),
  );
  return (known.length < spans.length ? NOT_HERE : "") + diffs.map((diff) => diff && `${diff}\n`).join("");
}
