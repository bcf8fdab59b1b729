import { setTimeout as sleep } from "node:timers/promises";
import { ifPossible } from "../files/files.ts";
import { isAlive, type ProcessIdentity } from "./identity.ts";
import { type ProcessRow, processTable } from "./table.ts";

/** The processes that carry `mark` in their environment or are in the group of `leader`, and all that they started. */
export interface Tree {
  /** `NAME=value`. */
  mark: string;
  leader?: number;
  /** Processes that were seen in the tree, and may since have been orphaned. */
  known?: ProcessIdentity[];
  /** Pids known to be unrelated, which are skipped. */
  strangers?: Set<string>;
}

const POLL_MS = 20;

/** SIGINT comes first because an agent CLI answers it by reporting what it has spent. */
export async function endTree(tree: Tree): Promise<void> {
  let members = findMembers(tree, tree.known?.filter(isAlive).map(({ pid }) => pid) ?? []);
  const escalate = async (signal: NodeJS.Signals, timeoutMs: number, waits: () => boolean) => {
    for (let waited = 0; waited === 0 || (waited < timeoutMs && waits()); waited += POLL_MS) {
      if (members.length === 0) return;
      // SIGKILL is repeated to catch what was forked in the meantime.
      if (waited === 0 || signal === "SIGKILL") for (const pid of members) ifPossible(() => process.kill(pid, signal));
      await sleep(POLL_MS);
      members = findMembers(tree, members);
    }
  };
  await escalate("SIGINT", 1500, () => members.includes(tree.leader ?? 0));
  await escalate("SIGTERM", 500, () => true);
  await escalate("SIGKILL", 1000, () => true);
}

/** `known` keeps hold of members whose only tie to the tree was a parent that has since died. */
export function findMembers({ mark, leader, strangers }: Tree, known: number[]): number[] {
  const table = processTable(mark, strangers);
  const spared = selfAndAncestors(table);
  const rows = table.filter((row) => !spared.has(row.pid));
  const members = new Set<number>();
  const belongs = (row: ProcessRow) =>
    row.marked || row.group === leader || known.includes(row.pid) || members.has(row.parent) || members.has(row.group);
  for (let size = -1; size < members.size; ) {
    size = members.size;
    for (const row of rows) if (belongs(row)) members.add(row.pid);
  }
  return [...members];
}

function selfAndAncestors(table: ProcessRow[]): Set<number> {
  const parents = new Map(table.map((row) => [row.pid, row.parent]));
  const line = new Set([process.pid]);
  for (const pid of line) line.add(parents.get(pid) ?? pid);
  return line;
}
