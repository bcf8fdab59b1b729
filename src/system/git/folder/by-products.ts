import { join } from "node:path";
import { linkStats } from "../../files/untrusted.ts";
import { intactWorktree, updateWorktree } from "../places.ts";
import type { Repo } from "../repo.ts";
import { items } from "../run.ts";
import { scan } from "./changes.ts";
import { LOCKFILE } from "./dependencies.ts";
import { folderAt, gitIn } from "./folder-git.ts";
import { contentOf, isBelow, neverCommitted } from "./not-work.ts";
import { acceptFetched } from "./submodules.ts";

/**
 * Records the files that `setup`, a hook or an earlier task left in an otherwise clean worktree, so that they are not
 * committed unless edited. A lockfile that an install rewrote is restored.
 */
export async function noteByProducts(repo: Repo, top: string): Promise<void> {
  const record = intactWorktree(top);
  if (!record) return;
  const folder = folderAt(repo, top);
  const [{ added, nested, modified, removed }, collapsed] = await Promise.all([
    scan(folder, `${top}.ignore`),
    gitIn(folder, ["ls-files", "--others", "--exclude-standard", "--directory", "-z"]),
  ]);
  const others = [...(record.held ?? []), ...neverCommitted(repo, record), ...Object.keys(record.submodules ?? {})];
  const isOurs = (file: string): boolean => !others.some((path) => isBelow(file, path) || isBelow(path, file));
  const tracked = [...modified, ...removed].filter(isOurs);
  const lockfiles = tracked.filter((file) => LOCKFILE.test(file));
  if (lockfiles.length > 0)
    await gitIn(folder, ["checkout-index", "--force", "-u", "-z", "--stdin"], { input: lockfiles.join("\0") });
  const edits = tracked.filter((file) => !lockfiles.includes(file)).map((file) => [file, contentOf(top, file)]);
  const folders = items(collapsed)
    .map((path) => path.replace(/\/$/, ""))
    .filter(isOurs);
  const loose = added.filter((file) => isOurs(file) && !folders.some((path) => isBelow(file, path)));
  updateWorktree(top, {
    setUpFiles: [...folders, ...loose],
    setUpAt: [...added, ...nested].reduce(
      (newest, file) => Math.max(newest, linkStats(join(top, file))?.ctimeMs ?? 0),
      0,
    ),
    placed: { ...record.placed, ...Object.fromEntries(edits) },
    submodules: record.submodules && (await acceptFetched(top, record)),
    settingUp: undefined,
  });
}
