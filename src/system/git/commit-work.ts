import { basename } from "node:path";
import { queued } from "../queued.ts";
import { type Draft, draftMessage, draftsUpTo, unresolvedIn, withTheirWords } from "./drafts.ts";
import { noteByProducts } from "./folder/by-products.ts";
import { changedPaths, withStaged } from "./folder/changes.ts";
import { checkOut } from "./folder/check-out.ts";
import { hasCommitHooks, type RunHooks } from "./folder/commit-hooks.ts";
import { folderAt } from "./folder/folder-git.ts";
import { passHooks } from "./folder/pass-hooks.ts";
import { publish, rebaseEdits } from "./folder/publish.ts";
import { upgradeWorktrees } from "./folder/upgrade.ts";
import { maskLeaks, withPlaceholders } from "./leaks.ts";
import { commitMessage, filesBetween } from "./objects.ts";
import { fromProject } from "./paths.ts";
import { type Head, intactWorktree, updateWorktree, worktreeTop } from "./places.ts";
import { readBranch } from "./refs.ts";
import type { Repo } from "./repo.ts";
import { git, isRefusal, items } from "./run.ts";
import { type Uncommitted, uncommitted } from "./uncommitted.ts";

export interface CommitOptions {
  message: string;
  author: string;
  /** With it, the task's drafts become one commit that the hooks have passed. Without it, the commit is a draft. */
  hooks: RunHooks | false;
}

export type CommitOutcome =
  | { kind: "committed"; commit: string; files: string[] }
  | { kind: "unchanged" }
  | { kind: "hook-failed"; output: string }
  | { kind: "unresolved"; files: string[] }
  | { kind: "secrets"; files: string[] }
  | { kind: "nested"; folders: string[] }
  | { kind: "submodules"; folders: string[] }
  | { kind: "gone" };

/** Commits all work in a worktree. It is on the branch afterwards even if a hook failed or markers remain. */
export async function commitWork(repo: Repo, path: string, options: CommitOptions): Promise<CommitOutcome> {
  await upgradeWorktrees(repo);
  const top = worktreeTop(path);
  if (!top) return { kind: "gone" };
  return queued(top, async () => {
    const outcome = await commitAll(repo, top, options);
    if (outcome.kind !== "gone") updateWorktree(top, { savedAt: Date.now() });
    return outcome;
  });
}

/** The caller must be inside the worktree's queue. False if some work could not be committed. */
export async function saveWork(repo: Repo, top: string): Promise<boolean> {
  try {
    await commitAll(repo, top, { message: "Save unfinished work", author: basename(top), hooks: false });
    return true;
  } catch (error) {
    if (isRefusal(error)) return false;
    throw error;
  }
}

async function commitAll(repo: Repo, top: string, options: CommitOptions): Promise<CommitOutcome> {
  if (intactWorktree(top)?.settingUp) await noteByProducts(repo, top);
  const record = intactWorktree(top);
  if (!record) return { kind: "gone" };
  const { branch, head } = record;
  const now = await uncommitted(repo, top, record);
  const held = [...now.nested, ...now.submodules];
  if (`${held}` !== `${record.held ?? []}`) updateWorktree(top, { held });
  const edited = changedPaths(now).length > 0;
  if (!edited && !options.hooks) return { kind: "unchanged" };

  const hasPlaceholder = await maskLeaks(repo, top, [...now.added, ...now.modified], head.tree);
  const [drafts, tip] = await Promise.all([
    draftsUpTo(repo, head.commit, branch),
    branch ? readBranch(repo, branch) : undefined,
  ]);
  if (tip && tip.commit !== head.commit) {
    const rebased = await withStaged(folderAt(repo, top), now, (tree) =>
      rebaseEdits(repo, top, tree, tip, options.author),
    );
    await checkOut(repo, top, rebased, branch);
    return commitAll(repo, top, options);
  }
  if (!edited && drafts.length === 0) return heldFault(repo, now) ?? { kind: "unchanged" };

  const parents = await parentsInPlaceOf(repo, drafts, head);
  const runHooks = options.hooks && (await hasCommitHooks(repo, top)) && options.hooks;
  const message = commitMessage(withTheirWords(options.message, drafts));
  const { author } = options;
  const saved = await withStaged(folderAt(repo, top), now, async (tree) => {
    const unresolved = fromProject(repo, await withMarkers(repo, tree, drafts));
    const masked =
      options.hooks && (hasPlaceholder || drafts.length > 0) ? await withPlaceholders(repo, parents, tree) : [];
    const fault: CommitOutcome | undefined =
      unresolved.length > 0
        ? { kind: "unresolved", files: unresolved }
        : masked.length > 0
          ? { kind: "secrets", files: fromProject(repo, masked) }
          : heldFault(repo, now);
    if (options.hooks && !runHooks && !fault)
      return { head: await publish(repo, top, { tree, parents, message, author, final: true }, tip) };
    if (tree === head.tree && `${unresolved}` === `${unresolvedIn(drafts[0]?.message ?? "")}`) return { head, fault };
    const draft = { tree, parents: [head.commit], message: draftMessage(options.message, unresolved), author };
    return { head: await publish(repo, top, draft, tip), fault };
  });
  if (saved.fault) return saved.fault;

  const last = runHooks ? await passHooks(repo, top, saved.head, { parents, message, author }, runHooks) : saved.head;
  if ("output" in last) return { kind: "hook-failed", output: last.output };
  if (last === head) return { kind: "unchanged" };
  const whole = options.hooks && (runHooks || drafts.length > 0);
  const files = whole ? await filesBetween(repo, parents[0] ?? head.commit, last.tree) : changedPaths(now).sort();
  return { kind: "committed", commit: last.commit, files: fromProject(repo, files) };
}

function heldFault(repo: Repo, { nested, submodules }: Uncommitted): CommitOutcome | undefined {
  if (submodules.length > 0) return { kind: "submodules", folders: fromProject(repo, submodules) };
  return nested.length > 0 ? { kind: "nested", folders: fromProject(repo, nested) } : undefined;
}

/** Where the drafts began, and what they merged in. */
const sidesOf = (drafts: Draft[]): string[] => [
  ...(drafts.at(-1)?.parents.slice(0, 1) ?? []),
  ...drafts.flatMap(({ parents }) => parents.slice(1)),
];

async function parentsInPlaceOf(repo: Repo, drafts: Draft[], head: Head): Promise<string[]> {
  const sides = sidesOf(drafts);
  if (sides.length < 2) return [sides[0] ?? head.commit];
  return (await git(repo.top, ["merge-base", "--independent", ...sides])).split("\n");
}

/** Conflict markers count only if neither side of the merge had them, as a project may contain some as examples. */
async function withMarkers(repo: Repo, tree: string, drafts: Draft[]): Promise<string[]> {
  const sides = sidesOf(drafts);
  if (sides.length < 2 && unresolvedIn(drafts[0]?.message ?? "").length === 0) return [];
  const marked = async (side: string): Promise<string[]> =>
    items(await git(repo.top, ["diff-tree", "-r", "--name-only", "-z", "-G^(<{7}|>{7}) ", side, tree, "--"]));
  const [first = [], ...rest] = await Promise.all(sides.map(marked));
  return first.filter((file) => rest.every((files) => files.includes(file)));
}
