import { cpSync, lstatSync, mkdirSync } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { dirname, join, relative, resolve } from "node:path";
import { ifPossible } from "../files/files.ts";
import { isInside } from "../files/folders.ts";
import { inTheWay } from "./in-the-way.ts";
import { type Change, changesBetween, filesOf, mergeTrees } from "./objects.ts";
import { withOriginals, wroteNothing } from "./originals.ts";
import { fromProject, literal } from "./paths.ts";
import { withIndexCopy } from "./private-index.ts";
import type { Repo } from "./repo.ts";
import { GitFailed, git, items, plainWords, tryGit } from "./run.ts";
import { type Span, snapshot } from "./snapshot.ts";
import { snapshotIndex } from "./snapshot-index.ts";

export type Undo = { kind: "undone"; files: string[] } | { kind: "conflict"; files: string[] };

export interface UndoOptions {
  /** Files and folders to leave as they are, as full paths. */
  keep?: string[];
  /** The folder that gets a backup of each file before it is changed. Without one, this is a dry run. */
  copyTo?: string;
}

/** Takes the spans' changes back out of the working files, all or nothing, and keeps every other edit. */
export async function undoSpans(repo: Repo, spans: Span[], { keep = [], copyTo }: UndoOptions = {}): Promise<Undo> {
  if (spans.length === 0) return { kind: "undone", files: [] };
  const now = await snapshot(repo);
  return withIndexCopy(repo, snapshotIndex(repo), async (env) => {
    let tree = now;
    for (const span of spans.toReversed().filter(({ before, after }) => before !== after)) {
      const merge = await mergeTrees(repo, span.after, tree, await withKept(repo, span, keep));
      if (merge.kind === "conflict") return { kind: "conflict", files: fromProject(repo, merge.files) };
      tree = merge.tree;
    }
    const changes = await changesBetween(repo, now, tree);
    const blocked = inTheWay(repo, changes);
    if (blocked.length > 0) return { kind: "conflict", files: fromProject(repo, blocked) };
    const spared = await ignoredAgain(repo, tree, changes);
    const files = changes.map(({ file }) => file).filter((file) => !spared.includes(file));
    if (!copyTo) return { kind: "undone", files: fromProject(repo, files) };

    for (const file of files)
      keepCopy(join(repo.top, file), resolve(copyTo, relative(repo.prefix, file).replace(/^(\.\.\/)+/, "")));
    if (spared.length > 0)
      await git(repo.top, ["update-index", "--force-remove", "-z", "--stdin"], { env, input: spared.join("\0") });
    await withOriginals(repo, files, async (putBack) => {
      await git(repo.top, ["update-index", "-q", "--refresh"], { env });
      const start = await git(repo.top, ["write-tree"], { env });
      const ran = await tryGit(repo.top, ["read-tree", "-m", "-u", start, tree], { env });
      if (ran.code === 0) return;
      if (!wroteNothing(ran.stderr)) putBack();
      throw new GitFailed(
        `The files were left as they were: git could not update ${repo.top}.\n${plainWords(ran.stderr)}\nMend that, and undo again.`,
      );
    });
    await rename(env.GIT_INDEX_FILE, snapshotIndex(repo));
    await undoInIndex(repo, files, { before: now, after: tree });
    return { kind: "undone", files: fromProject(repo, files) };
  });
}

/** Undoes the files in the user's index too, where they were staged as they stood. Otherwise the next commit has them. */
async function undoInIndex(repo: Repo, files: string[], { before, after }: Span): Promise<void> {
  const differingFrom = async (tree: string): Promise<Set<string>> =>
    new Set(items((await tryGit(repo.top, ["diff-index", "--cached", "--name-only", "-z", tree, "--"])).stdout));
  const [staged, editedSince] = await Promise.all([differingFrom("HEAD"), differingFrom(before)]);
  const paths = files.filter((file) => staged.has(file) && !editedSince.has(file)).map(literal);
  if (paths.length === 0) return;
  const args = ["reset", "--quiet", after, "--pathspec-from-file=-", "--pathspec-file-nul"];
  // The files are undone by now, so an index that is locked must not fail the undo.
  await tryGit(repo.top, args, { input: paths.join("\0") });
}

/** The span's first tree, with the kept files as its last has them. */
export async function withKept(repo: Repo, { before, after }: Span, keep: string[]): Promise<string> {
  const paths = keep.filter((path) => isInside(repo.top, path)).map((path) => literal(relative(repo.top, path)));
  if (paths.length === 0) return before;
  return withIndexCopy(repo, "", async (env) => {
    await git(repo.top, ["read-tree", before], { env });
    const args = ["reset", "--quiet", after, "--pathspec-from-file=-", "--pathspec-file-nul"];
    await git(repo.top, args, { env, input: paths.join("\0") });
    return git(repo.top, ["write-tree"], { env });
  });
}

function keepCopy(file: string, copy: string): void {
  if (ifPossible(() => lstatSync(file).isDirectory()) !== false) return;
  mkdirSync(dirname(copy), { recursive: true });
  cpSync(file, copy, { verbatimSymlinks: true, preserveTimestamps: true });
}

/**
 * If a task removed an ignore rule, the files that it hid seem to have been added. They are the user's, so keep them.
 */
async function ignoredAgain(repo: Repo, tree: string, changes: Change[]): Promise<string[]> {
  const deleted = changes.filter(({ how }) => how === "deleted").map(({ file }) => file);
  if (deleted.length === 0 || !changes.some(({ file }) => file.endsWith(".gitignore"))) return [];
  return withIndexCopy(repo, "", async (env) => {
    const rules = `${env.GIT_INDEX_FILE}.rules`;
    const files = await filesOf(repo, tree);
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
