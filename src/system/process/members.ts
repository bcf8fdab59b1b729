// On macOS, `ps -E` shows no environment for system programs, including shells. Once such a process is orphaned nothing
// links it to a turn, so a tree's members are recorded while their parents are alive.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { ifPossible, listFolder, readJson, writeJson } from "../files/files.ts";
import { userStateFolder } from "../files/folders.ts";
import { identityOf, isAlive, type ProcessIdentity } from "./identity.ts";
import { findMembers, type Tree } from "./tree.ts";

const POLL_MS = 1000;

const folderOf = (turnMark: string): string => join(userStateFolder(), "processes", encodeURIComponent(turnMark));

/**
 * Keeps `tree.known` up to date, and a copy on disk for a run that starts after a crash. Call the returned function
 * when the tree has ended.
 */
export function trackMembers(tree: Tree, turnMark?: string, everyMs = POLL_MS): () => void {
  const file = turnMark && join(folderOf(turnMark), `${tree.leader}.json`);
  const note = (pids: number[]): void => {
    const known = new Map(tree.known?.map((member) => [member.pid, member]));
    tree.known = pids.flatMap((pid) => known.get(pid) ?? identityOf(pid) ?? []);
    if (file && pids.some((pid) => !known.has(pid))) ifPossible(() => writeJson(file, tree.known));
  };
  note(tree.leader ? [tree.leader] : []);
  // Pids are not reused between two polls, so those from the last poll need no identity check.
  const timer = setInterval(
    () => ifPossible(() => note(findMembers(tree, tree.known?.map(({ pid }) => pid) ?? []))),
    everyMs,
  );
  timer.unref();
  return () => {
    clearInterval(timer);
    if (file) rmSync(file, { force: true });
    if (turnMark && listFolder(folderOf(turnMark)).length === 0) forgetMembers(turnMark);
  };
}

/** The noted members of a turn's trees that still live. */
export const notedMembers = (turnMark: string): ProcessIdentity[] =>
  listFolder(folderOf(turnMark))
    .flatMap(({ name }) => readJson<ProcessIdentity[]>(join(folderOf(turnMark), name)) ?? [])
    .filter(isAlive);

export const forgetMembers = (turnMark: string): void => rmSync(folderOf(turnMark), { recursive: true, force: true });
