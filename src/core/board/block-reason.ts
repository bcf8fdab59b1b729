import { counted } from "../protocol/text/amounts.ts";
import type { BlockReason } from "./schema/work.ts";

export type { BlockReason } from "./schema/work.ts";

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
