import type { Commit } from "../../core/board/event.ts";
import type { Posted } from "../../core/board/fold.ts";
import { BOT } from "../../core/protocol/message/message.ts";
import { parseCommit } from "../../store/journal/journal.ts";
import { type Side, type Sides, shared, sidesIn, startsWith } from "../../store/journal/journal-sides.ts";
import { type Ledger, ledgerOf, roomFiles } from "../../store/journal/ledger.ts";
import { mirrorPath } from "../../store/journal/mirror.ts";
import { liveRun } from "../../store/lock/lock.ts";
import { isReceipt } from "../../store/rooms/foreign-receipts.ts";
import { readPosted } from "../../store/rooms/rooms.ts";
import { JOURNAL, refuseReplica, type Workspace } from "../../store/workspace.ts";
import { readText } from "../../system/files/files.ts";
import { restorable } from "./lost-files.ts";
import { type Unapplied, unappliedOf } from "./unapplied.ts";

/** Every version of the journal that there is to choose from. */
export interface Versions extends Sides {
  /** The mirror. */
  recorded: Side;
  /** The two sides of a merge that is not resolved. */
  merge?: { ours: Side; theirs: Side };
}

export interface Summary {
  commits: number;
  lastAt?: number;
  /** The tasks that it made after the versions parted. */
  tasks: { id: string; title: string }[];
}

export type JournalHealth =
  /** `lost` are the files that only the backup still has. */
  | { kind: "sound"; journal: Summary; lost: string[] }
  /** The journal lacks commits of this machine's. It has `diverged` if it also has others. */
  | { kind: "rewound" | "diverged"; journal: Summary; recorded: Summary }
  | { kind: "conflict"; ours: Summary; theirs: Summary; recordedHere?: "ours" | "theirs" }
  /** One journal, with another's messages in the rooms. */
  | { kind: "merged"; journal: Summary; unapplied: Unapplied[] }
  | { kind: "damaged"; line: number; journal: Summary; recorded: Summary };

export async function journalHealth(workspace: Workspace): Promise<JournalHealth> {
  const { sides, stray, recorded, merge } = await versionsOf(workspace);
  const [journal] = sides;
  const decided = sides.length === 1 && !Object.values(merge ?? {}).some((side) => side.at(-1) === journal.at(-1));
  if (merge && !decided) {
    const { ours, theirs } = merge;
    const here = (["ours", "theirs"] as const).find((name) => shared(merge[name], recorded) > shared(ours, theirs));
    return { kind: "conflict", ours: summary(ours, theirs), theirs: summary(theirs, ours), recordedHere: here };
  }
  const both = { journal: summary(journal, recorded), recorded: summary(recorded, journal) };
  if (stray) return { kind: "damaged", line: stray, ...both };
  if (!startsWith(journal, recorded)) return { kind: startsWith(recorded, journal) ? "rewound" : "diverged", ...both };
  const ledger = ledgerOf(commitsOf(journal));
  const foreign = liveRun(workspace) ? [] : foreignFiles(workspace, ledger);
  if (foreign.length === 0)
    return { kind: "sound", journal: summary(journal, journal), lost: restorable(workspace, ledger) };
  return { kind: "merged", journal: summary(journal, journal), unapplied: worthResending(foreign) };
}

export async function versionsOf(workspace: Workspace): Promise<Versions> {
  refuseReplica(workspace);
  const [mirror = "", journal = ""] = [mirrorPath(workspace), workspace.path(JOURNAL)].map(readText);
  const found = sidesIn(journal);
  const [recorded] = (mirror === journal ? found : sidesIn(mirror)).sides;
  const [ours, theirs] = found.sides.length > 1 ? found.sides : await Promise.all([2, 3].map(staged(workspace)));
  return { ...found, recorded, merge: ours && theirs && { ours, theirs } };
}

export const commitsOf = (side: Side): Commit[] => side.map(parseCommit);

/**
 * If the rooms hold another journal's receipts, returns every message that this journal lacks, except plain messages,
 * which change no task. Nothing shows which side a message was written for, so this side's new ones are included.
 */
export function foreignFiles(workspace: Workspace, { messages, derived }: Ledger): Posted[] {
  const unknown = roomFiles(workspace)
    .filter((file) => !derived.has(`chatrooms/${file}`) && (!messages.has(file) || messages.get(file)?.refused))
    .flatMap((file) => readPosted(workspace, file) ?? [])
    .filter(({ file, hash }) => messages.get(file)?.hash !== hash);
  if (!unknown.some(isReceipt)) return [];
  const acts = ({ reading }: Posted): boolean => reading.kind === "message" && reading.message.type !== "message";
  return unknown.filter((posted) => isReceipt(posted) || acts(posted)).sort((a, b) => a.at - b.at);
}

export const worthResending = (files: Posted[]): Unapplied[] =>
  files.map(unappliedOf).filter(({ from, type }) => from !== BOT && type !== "turn-end");

function summary(side: Side, other: Side): Summary {
  const events = commitsOf(side.slice(shared(side, other))).flatMap((commit) => commit.events);
  const tasks = events.flatMap((event) => (event.kind === "task-created" ? [event.task] : []));
  const lastAt = commitsOf(side.slice(-1))[0]?.at;
  return { commits: side.length, lastAt, tasks: tasks.map(({ id, title }) => ({ id, title })) };
}

/** During a conflict, git's index holds our version as stage 2 and theirs as stage 3. */
const staged = (workspace: Workspace) => async (stage: number) => {
  const { NotInstalled, tryGit } = await import("../../system/git/run.ts");
  const ran = await tryGit(workspace.root, ["cat-file", "blob", `:${stage}:./${JOURNAL}`]).catch((error) => {
    if (!(error instanceof NotInstalled)) throw error;
  });
  return ran?.code === 0 ? sidesIn(ran.stdout).sides[0] : undefined;
};
