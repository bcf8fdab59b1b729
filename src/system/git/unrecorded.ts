// What a snapshot does not record: ignored files, submodules, nested repositories and the rest of a monorepo.

import { existsSync, lstatSync, mkdirSync, readdirSync, readlinkSync, symlinkSync } from "node:fs";
import { basename, join, relative, resolve } from "node:path";
import { ifPossible } from "../files/files.ts";
import { isInside, realPath } from "../files/folders.ts";
import { statsIn, vacateIn } from "../files/untrusted.ts";
import { copyFiles } from "./copy-files.ts";
import { filesOf } from "./objects.ts";
import type { Repo } from "./repo.ts";
import { git, items } from "./run.ts";
import { snapshot } from "./snapshot.ts";

const DEPENDENCIES = /^(node_modules|\.?venv|vendor|\.yarn)$/;
const CACHES = /^(target|coverage|__pycache__|\.(\w+_)?cache|\.(next|turbo|tox|gradle|vite|vite-temp|tmp))$/;
const BYTES_COPIED = 200 * 1024 * 1024;
const ENTRIES_SEARCHED = 50_000;

/** Gives a copy of the checkout at `top` the files that `tree` lacks. Node's packages are linked, and the rest is copied. */
export async function borrowUnrecorded(repo: Repo, tree: string, top: string): Promise<void> {
  const others = ["ls-files", "--others", "--exclude-standard", "-z"];
  const [ignored, untracked, listing] = await Promise.all([
    git(repo.top, [...others, "--ignored", "--directory"]),
    git(repo.top, others),
    git(repo.top, ["ls-tree", "-r", "-z", tree]),
  ]);
  const nested = items(listing).flatMap((entry) => /^160000 \S+ \S+\t(.*)$/s.exec(entry)?.[1] ?? []);
  const now = new Set(await filesOf(repo, await snapshot(repo)));
  // Snapshots pass over untracked files that are large or secret.
  const passedOver = items(untracked).filter((path) => !now.has(path.replace(/\/$/, "")));
  let budget = BYTES_COPIED;
  const borrow = (path: string): void => {
    const [name, from] = [basename(path), join(repo.top, path)];
    const stat = lstatSync(from);
    if (name === ".git" || isInside(repo.workspace, from)) return;
    if (!stat.isDirectory()) {
      if (stat.size > budget) return;
      budget -= stat.size;
      copyFiles(repo, top, [path], { always: true });
    } else if (name === "node_modules") linkPackages(repo, from, vacateIn(top, path));
    // A worktree gets a Python environment of its own.
    else if (!CACHES.test(name) && !existsSync(join(from, "pyvenv.cfg")))
      for (const child of readdirSync(from)) ifPossible(() => borrow(join(path, child)));
  };
  // A file that cannot be read is left out, and the check then says what it misses.
  for (const path of [...nested, ...items(ignored), ...passedOver]) ifPossible(() => borrow(path.replace(/\/$/, "")));
}

/** Replaces a `node_modules` that is a link to the user's own, through which a workspace's packages would be theirs. */
export function unlinkNodeModules(repo: Repo, top: string): void {
  for (const path of new Set(["node_modules", join(repo.prefix, "node_modules")])) {
    const target = statsIn(top, path)?.isSymbolicLink() && realPath(join(top, path));
    if (target && target === realPath(join(repo.top, path)))
      linkPackages(repo, join(repo.top, path), vacateIn(top, path));
  }
}

/** Links each package by itself, so that tools can write their caches, and a workspace's packages lead to the copy's. */
function linkPackages(repo: Repo, from: string, to: string): void {
  mkdirSync(to);
  for (const entry of readdirSync(from, { withFileTypes: true })) {
    const [source, link] = [join(from, entry.name), join(to, entry.name)];
    const leadsTo = entry.isSymbolicLink() ? resolve(from, readlinkSync(source)) : undefined;
    if (leadsTo) symlinkSync(isInside(repo.top, leadsTo) ? relative(from, leadsTo) : leadsTo, link);
    else if (entry.isDirectory() && entry.name.startsWith("@")) linkPackages(repo, source, link);
    else if (entry.isDirectory() && !CACHES.test(entry.name)) symlinkSync(source, link);
  }
}

/**
 * What happened since `time` in a folder whose snapshot is unchanged. `changed`: files of a submodule, a nested
 * repository or a sibling package were written. `maybe`: it may have changed, as other files were written or there are
 * too many to search.
 */
export function unrecordedChange(
  folder: Pick<Repo, "top" | "project" | "workspace">,
  time: number,
): "changed" | "maybe" | "none" {
  const { top, project, workspace } = folder;
  const isNew = (path: string): boolean => (ifPossible(() => lstatSync(path).ctimeMs) ?? 0) > time;
  const sources: { path: string; nested: boolean }[] = [{ path: top, nested: false }];
  const generated: string[] = [];
  let [seen, unsure] = [0, false];
  const entriesOf = (path: string) => {
    const entries = seen > ENTRIES_SEARCHED ? [] : (ifPossible(() => readdirSync(path, { withFileTypes: true })) ?? []);
    seen += entries.length;
    unsure ||= seen > ENTRIES_SEARCHED || isNew(path);
    return entries;
  };

  for (const { path, nested: inNested } of sources) {
    const entries = entriesOf(path);
    const nested = inNested || (path !== top && entries.some(({ name }) => name === ".git"));
    for (const entry of entries) {
      const child = join(path, entry.name);
      if (entry.name === ".git" || child === workspace) continue;
      if (entry.isDirectory()) {
        if (DEPENDENCIES.test(entry.name) || CACHES.test(entry.name)) generated.push(child);
        else sources.push({ path: child, nested });
      } else if (isNew(child)) {
        if (nested || !isInside(project, child)) return "changed";
        unsure = true;
      }
    }
  }
  for (const path of generated) {
    for (const entry of unsure ? [] : entriesOf(path)) {
      if (entry.isDirectory()) generated.push(join(path, entry.name));
      else unsure ||= isNew(join(path, entry.name));
    }
  }
  return unsure ? "maybe" : "none";
}
