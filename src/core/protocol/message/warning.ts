import { dateFault } from "../text/dates.ts";
import { cite } from "../text/plain-text.ts";
import { didYouMean, wayOut } from "../text/suggest.ts";
import type { MessageType } from "./message.ts";

/** A part of an accepted message that was left out or masked. Its sender is told. */
export type Warning =
  | { kind: "unknown-field"; field: string; of: "message" | "task"; known: readonly string[] }
  /** A message of this type has no such field. */
  | { kind: "unused-field"; field: string; type: MessageType }
  | { kind: "unknown-value"; field: string; value: string; known: readonly string[] }
  | { kind: "unreadable-date"; value: string }
  /** `item` says which task of a batch. */
  | { kind: "in-item"; item: string; warnings: Warning[] }
  | { kind: "task-refused"; item: string; reason: string }
  | { kind: "attachment-refused"; reason: string }
  /** In a message that is being sent, or in the copy of one of its attachments. */
  | { kind: "secret-masked"; mask: string; attachment?: string }
  /** In a file that was written by hand. `copy` is where the original is kept. */
  | { kind: "file-masked"; copy: string };

const SHOWN_PER_ITEM = 5;

export function describeWarning(warning: Warning): string {
  switch (warning.kind) {
    case "unknown-field":
      return `${cite(warning.field)} is not a field of a ${warning.of}, so it was left out.${didYouMean(warning.field, warning.known)}`;
    case "unused-field":
      return `${warning.field} has no effect in a ${warning.type}, so it was left out.`;
    case "unknown-value":
      return `${warning.field} ${cite(warning.value)} is not known, so it was left out.${wayOut(warning.value, warning.known)}`;
    case "unreadable-date":
      return `due ${cite(warning.value)} ${dateFault(warning.value)}, so it was left out. Write it as YYYY-MM-DD.`;
    case "in-item":
      return `${warning.item}: ${warning.warnings.slice(0, SHOWN_PER_ITEM).map(describeWarning).join(" ")}`;
    case "task-refused":
      return `${warning.item} was not made: ${warning.reason}`;
    case "attachment-refused":
      return `an attachment was left out: ${warning.reason}. Copy the file into the room`;
    case "secret-masked":
      return warning.attachment
        ? `A secret in ${warning.attachment} was replaced with ${warning.mask} in the attached copy.`
        : `A secret in it was replaced with ${warning.mask}, as messages are committed with the project. Name its variable instead.`;
    case "file-masked":
      return `a secret in it was masked, as messages are committed. The file as it was is kept in ${warning.copy}`;
  }
}

/** Whether the message lost something that its sender meant, and not just a secret. */
export const isOmission = ({ kind }: Warning): boolean => kind !== "secret-masked" && kind !== "file-masked";
