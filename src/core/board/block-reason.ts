import { counted } from "../protocol/text/amounts.ts";

/** Why a task is blocked. The board shows it as text, which the bot never parses. */
export type BlockReason =
  /** An agent or the user blocked it. */
  | { kind: "stated"; text: string }
  /** The bot could not go on with this task, as when its folder cannot be made. */
  | { kind: "fault"; text: string }
  /** It unblocks by itself once the gate is available again. */
  | { kind: "gate-unavailable"; gate: string; obstacle: string }
  | { kind: "no-verdict"; gate: string; reviewer: string; turns: number }
  | { kind: "out-of-attempts"; attempts: number; cause: string; gate?: string }
  /** A check that failed before the task began still fails. */
  | { kind: "still-failing"; gate: string; cause: string };

export function describeBlock(reason: BlockReason): string {
  switch (reason.kind) {
    case "stated":
    case "fault":
      return reason.text;
    case "gate-unavailable":
      return `${reason.gate} cannot be held: ${reason.obstacle}`;
    case "no-verdict":
      return `${reason.reviewer} gave no verdict in ${reason.turns} turns`;
    case "out-of-attempts":
      return `gave up after ${counted(reason.attempts, "attempt")}: ${reason.cause}`;
    case "still-failing":
      return reason.cause;
  }
}

/** The gate whose waiver would let the task go on. */
export const blockingGate = (reason?: BlockReason): string | undefined =>
  reason && "gate" in reason ? reason.gate : undefined;
