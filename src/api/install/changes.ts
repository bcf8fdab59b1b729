import { existsSync, lstatSync, readdirSync, renameSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { textDigest } from "../../system/files/digest.ts";
import type { Content, Files } from "../../system/files/file-tree.ts";
import { readBytes, replaceFile } from "../../system/files/files.ts";

export type Hashes = Record<string, string>;

export type Change = { base: string; path: string } & (
  | { kind: "add"; after: Content }
  /** The file is unedited, so it is safe to overwrite. */
  | { kind: "update"; before: Buffer; after: Content }
  | { kind: "remove"; before: Buffer }
  /** The user's text moves to `copy`, unless they asked for none. */
  | { kind: "replace"; before: Buffer; after: Content; copy?: string }
  /** Both sides changed. The user's text stays, and the new one goes to `copy`. */
  | { kind: "conflict"; before: Buffer; after: Content; copy: string }
  | { kind: "keep"; reason: "edited" | "deleted" | "not ours" }
);

export interface Policy {
  /** Whether an installed file that the user deleted comes back. */
  restores?(path: string): boolean;
  /** Whether a file that the user edited is overwritten. */
  replaces?(path: string): boolean;
  withoutCopy?: boolean;
}

export interface Plan {
  changes: Change[];
  /** What was installed, once the changes are made. */
  hashes: Hashes;
}

/** Plans the changes that take the files below `base` from `installed` to `wanted`. Writes nothing. */
export function planChanges(base: string, wanted: Files, installed: Hashes, policy: Policy = {}): Plan {
  const plan: Plan = { changes: [], hashes: {} };
  for (const path of [...new Set([...wanted.keys(), ...Object.keys(installed)])].sort()) {
    const after = wanted.get(path);
    const change = changeOf({ base, path }, after, installed[path], policy);
    if (change) plan.changes.push(change);
    if (after && !(change?.kind === "keep" && change.reason === "not ours")) plan.hashes[path] = textDigest(after.data);
  }
  return plan;
}

export function applyChanges(changes: Change[]): void {
  for (const change of changes) {
    const file = join(change.base, change.path);
    if (change.kind === "keep") continue;
    if (change.kind === "remove") remove(change.base, change.path);
    else if (change.kind === "conflict") replaceFile(change.copy, change.after.data, { mode: change.after.mode });
    else {
      if (change.kind === "replace" && change.copy) replaceFile(change.copy, change.before);
      replaceFile(file, change.after.data, { mode: change.after.mode });
    }
  }
}

/** Moves a file to a free `.bak` name, and returns that. */
export function setAside(file: string): string {
  const copy = freeName(`${file}.bak`);
  renameSync(file, copy);
  return copy;
}

export const isSideCopy = (path: string): boolean => /\.(new|bak)\d*$/.test(path);

function changeOf(
  place: { base: string; path: string },
  after: Content | undefined,
  installed: string | undefined,
  policy: Policy,
): Change | undefined {
  const file = join(place.base, place.path);
  const before = readBytes(file);
  if (!before) {
    if (!after) return undefined;
    const deleted = installed && !policy.restores?.(place.path);
    return deleted ? { ...place, kind: "keep", reason: "deleted" } : { ...place, kind: "add", after };
  }
  const untouched = textDigest(before) === installed;
  if (!after) return untouched ? { ...place, kind: "remove", before } : { ...place, kind: "keep", reason: "edited" };
  if (textDigest(before) === textDigest(after.data)) return undefined;
  if (untouched) return { ...place, kind: "update", before, after };
  if (policy.replaces?.(place.path)) {
    return { ...place, kind: "replace", before, after, copy: policy.withoutCopy ? undefined : freeName(`${file}.bak`) };
  }
  if (!installed) return { ...place, kind: "keep", reason: "not ours" };
  if (installed === textDigest(after.data)) return { ...place, kind: "keep", reason: "edited" };
  return { ...place, kind: "conflict", before, after, copy: freeName(`${file}.new`) };
}

function freeName(name: string): string {
  let free = name;
  for (let number = 2; existsSync(free); number++) free = `${name}${number}`;
  return free;
}

function remove(base: string, path: string): void {
  rmSync(join(base, path));
  for (let folder = dirname(path); folder !== "."; folder = dirname(folder)) {
    if (lstatSync(join(base, folder)).isSymbolicLink() || readdirSync(join(base, folder)).length > 0) return;
    rmdirSync(join(base, folder));
  }
}
