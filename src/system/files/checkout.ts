import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { readOrEmpty } from "./files.ts";
import { upFrom } from "./folders.ts";

export interface Checkout {
  top: string;
  gitDir: string;
}

/** The git checkout that a folder lies in. Every command asks, so this starts no process. */
export function checkoutAbove(folder: string): Checkout | undefined {
  for (const top of upFrom(folder)) {
    const dotGit = join(top, ".git");
    if (!existsSync(dotGit)) continue;
    // Like git, pass over an empty `.git`. Codex's sandbox leaves one in the temporary folder.
    if (existsSync(join(dotGit, "HEAD"))) return { top, gitDir: dotGit };
    // In a linked worktree or a submodule, `.git` is a file that names the directory.
    const linked = /^gitdir: (.+)/.exec(readOrEmpty(dotGit))?.[1];
    if (linked) return { top, gitDir: resolve(top, linked.trim()) };
  }
  return undefined;
}

/** A folder and each one above it, as far as the top of its checkout. Undefined outside a checkout. */
export function upToCheckout(folder: string): string[] | undefined {
  const top = checkoutAbove(folder)?.top;
  const folders = upFrom(folder);
  return top === undefined ? undefined : folders.slice(0, folders.indexOf(top) + 1);
}
