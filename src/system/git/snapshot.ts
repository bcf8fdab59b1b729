import { existsSync, readFileSync } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { digest } from "../files/digest.ts";
import { type Change, changesBetween, commitTree, inTheWay, mergeTrees, PATCH } from "./objects.ts";
import { excluding, fromProject, literal } from "./paths.ts";
import { type IndexEnv, withIndexCopy } from "./private-index.ts";
import { type Repo, resolveRef } from "./repo.ts";
import { git, gitFailure, items, tryGit } from "./run.ts";

/** The snapshots on either side of a turn. */
export type Span = { before: string; after: string };

export type Undo = { kind: "undone"; files: string[] } | { kind: "conflict"; files: string[] };

/** The tree of the project's working files, untracked ones included. */
export function snapshot(repo: Repo): Promise<string> {
  const index = snapshotIndex(repo);
  const take = () =>
    withIndexCopy(repo, index, async (env) => {
      const tree = await record(repo, env);
      await rename(env.GIT_INDEX_FILE, index);
      return tree;
    });
  // The index is only a cache, and gc may have pruned what it names.
  return take().catch(() => rm(index, { force: true }).then(take));
}

export async function keepSpan(repo: Repo, name: string, span: Span): Promise<void> {
  const folder = `${privateRefs(repo)}/${name.replaceAll(/[^\w-]/g, "_")}`;
  const input = [...new Set([span.before, span.after])].map((tree) => `update ${folder}/${tree} ${tree}\n`).join("");
  await git(repo.top, ["update-ref", "--stdin"], { input });
}

/** A commit on top of HEAD, on no branch, with the project's files as in a snapshot. Test tools want commits, not trees. */
export async function snapshotCommit(repo: Repo, tree: string): Promise<string> {
  const head = await resolveRef(repo, "HEAD");
  if (!head) return commitTree(repo, tree, [], "Snapshot");
  const whole = await withIndexCopy(repo, "", async (env) => {
    await git(repo.top, ["read-tree", head], { env });
    await git(repo.top, ["reset", "--quiet", tree, ...scopeOf(repo)], { env });
    return git(repo.top, ["write-tree"], { env });
  });
  return commitTree(repo, whole, [head], "Snapshot");
}

export function privateRefs(repo: Repo): string {
  return `refs/rounds/${digest(repo.workspace)}`;
}

export async function changedFiles(repo: Repo, span: Span): Promise<string[]> {
  return names(repo, await changesBetween(repo, span.before, span.after));
}

/** One diff for all spans. A span that builds on lines which others changed in between starts a diff of its own. */
export async function spansDiff(repo: Repo, spans: Span[]): Promise<string> {
  const combined: Span[] = [];
  for (const span of spans.filter(({ before, after }) => before !== after)) {
    const last = combined.at(-1);
    const merge = last && (await mergeTrees(repo, span.before, last.after, span.after));
    if (last && merge?.kind === "clean") last.after = merge.tree;
    else combined.push({ ...span });
  }
  const diffs = await Promise.all(
    combined.map(({ before, after }) => git(repo.project, [...PATCH, "--relative", before, after, "--"])),
  );
  return diffs.map((diff) => diff && `${diff}\n`).join("");
}

/** Takes the spans' changes back out of the working files, all or nothing, and keeps every other edit. */
export function undoSpans(repo: Repo, spans: Span[]): Promise<Undo> {
  return withIndexCopy(repo, snapshotIndex(repo), async (env) => {
    const now = await record(repo, env);
    let tree = now;
    for (const span of spans.toReversed().filter(({ before, after }) => before !== after)) {
      const merge = await mergeTrees(repo, span.after, tree, span.before);
      if (merge.kind === "conflict") return { kind: "conflict", files: fromProject(repo, merge.files) };
      tree = merge.tree;
    }
    const changes = await changesBetween(repo, now, tree);
    const blocked = inTheWay(repo, changes);
    if (blocked.length > 0) return { kind: "conflict", files: fromProject(repo, blocked) };
    const spared = await ignoredAgain(repo, tree, changes);
    if (spared.length > 0) {
      await git(repo.top, ["update-index", "--force-remove", "-z", "--stdin"], { env, input: spared.join("\0") });
    }
    await git(repo.top, ["read-tree", "-m", "-u", await git(repo.top, ["write-tree"], { env }), tree], { env });
    await rename(env.GIT_INDEX_FILE, snapshotIndex(repo));
    const undone = changes.filter(({ file }) => !spared.includes(file));
    return { kind: "undone", files: names(repo, undone) };
  });
}

function snapshotIndex(repo: Repo): string {
  return join(repo.gitDir, "rounds", `index-${digest([repo.prefix, ...repo.leftOut].join("\0"))}`);
}

const scopeOf = (repo: Repo): string[] => ["--", literal(repo.prefix), ...excluding(repo.leftOut)];

async function record(repo: Repo, env: IndexEnv): Promise<string> {
  const scope = scopeOf(repo);
  if (!existsSync(env.GIT_INDEX_FILE)) {
    // Starting from the user's list keeps files that are tracked although a pattern ignores them.
    const input = await git(repo.top, ["ls-files", "--stage", "-z", ...scope]);
    await git(repo.top, ["read-tree", "--empty"], { env });
    await git(repo.top, ["update-index", "-z", "--index-info"], { env, input });
  }
  const args = ["add", "--all", "--sparse", "--ignore-errors", ...scope];
  const added = await tryGit(repo.top, args, { env });
  // 1 means that something git cannot hold was passed over, such as a nested repository without a commit.
  if (added.code !== 0 && added.code !== 1) throw gitFailure(repo.top, args, added);
  return treeOfIndex(repo, env);
}

/** One turn's last snapshot is nearly always the next one's first. It is not kept long, as gc may prune its tree. */
let recent: { index: string; tree: string; until: number } | undefined;

async function treeOfIndex(repo: Repo, env: IndexEnv): Promise<string> {
  const index = (): string => `${repo.gitDir} ${digest(readFileSync(env.GIT_INDEX_FILE))}`;
  if (recent && Date.now() < recent.until && recent.index === index()) return recent.tree;
  const tree = await git(repo.top, ["write-tree"], { env });
  recent = { index: index(), tree, until: Date.now() + 1000 };
  return tree;
}

/** A task that dropped an ignore rule seems to have added the files that the rule hid. They are the user's. */
async function ignoredAgain(repo: Repo, tree: string, changes: Change[]): Promise<string[]> {
  const deleted = changes.filter(({ how }) => how === "deleted").map(({ file }) => file);
  if (deleted.length === 0 || !changes.some(({ file }) => file.endsWith(".gitignore"))) return [];
  return withIndexCopy(repo, "", async (env) => {
    const rules = `${env.GIT_INDEX_FILE}.rules`;
    const files = items(await git(repo.top, ["ls-tree", "-r", "-z", "--name-only", tree]));
    const input = files.filter((file) => file.endsWith(".gitignore")).join("\0");
    if (!input) return [];
    await git(repo.top, ["read-tree", tree], { env });
    await git(repo.top, ["checkout-index", `--prefix=${rules}/`, "-z", "--stdin"], { env, input });
    const ignored = await tryGit(rules, ["check-ignore", "--no-index", "-z", "--stdin"], {
      env: { ...env, GIT_DIR: repo.gitDir, GIT_WORK_TREE: rules },
      input: deleted.join("\0"),
    });
    await rm(rules, { recursive: true });
    return items(ignored.stdout);
  });
}

function names(repo: Repo, changes: Change[]): string[] {
  return fromProject(
    repo,
    changes.map(({ file }) => file),
  );
}
