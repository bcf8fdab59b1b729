import type { Posted } from "../../core/board/fold.ts";
import { Failure } from "../../core/protocol/failure.ts";
import { nameInRoom, readFileName } from "../../core/protocol/message/file-name.ts";
import { newestCommits } from "../journal/journal-search.ts";
import { refuseRewound } from "../journal/mirror.ts";
import type { Workspace } from "../workspace.ts";

const RECEIPT_NAME = /\/[\d-]{10}_\d{6}_\d{3}_bot\.md$/;

/** A very large receipt exceeds the size limit for reading, so it is recognised by its name. */
export const isReceipt = ({ file, reading }: Posted): boolean =>
  RECEIPT_NAME.test(file) && (reading.kind === "fault" || reading.message.subject === "Receipt");

/**
 * Throws if a new file is a receipt from another journal. The messages around it were then folded into that journal,
 * where the same ids meant other tasks.
 */
export function refuseForeign(workspace: Workspace, unfolded: Posted[]): void {
  const receipts = unfolded.filter(isReceipt);
  if (receipts.length === 0) return;
  // Check the latest commits first: the lock's holder may have written or set aside these receipts since the state was
  // read.
  const oldest = receipts.reduce((least, { file }) => Math.min(least, stampOf(file)), Number.POSITIVE_INFINITY);
  const commits = newestCommits(workspace, ([first]) => first !== undefined && first.at <= oldest);
  const times = new Set(commits.map(({ at }) => at));
  const folded = new Set(commits.flatMap(({ events }) => events.map((e) => e.kind === "message-folded" && e.file)));
  const foreign = receipts.find(({ file }) => !times.has(stampOf(file)) && !folded.has(file));
  if (!foreign) return;
  refuseRewound(workspace);
  throw new Failure(
    `chatrooms/${foreign.file} is a receipt from another journal: two branches that both ran rounds were merged. The other side's messages may name other tasks by the same ids, so nothing is folded. See what can be done with: rounds journal`,
  );
}

const stampOf = (file: string): number => readFileName(nameInRoom(file)).at ?? 0;
