import * as z from "zod/mini";
import { boolean, mapping, number, optional, text, texts } from "../../protocol/schema-parts.ts";
import { AGENT_STATUSES, PROVIDERS } from "../../protocol/settings/role.ts";

const memberSchema = z.object({
  name: text,
  folder: text,
  description: text,
  provider: z.enum(PROVIDERS),
  status: z.enum(AGENT_STATUSES),
  reports_to: optional(text),
});
export type Member = z.infer<typeof memberSchema>;

/** The roster and the config rules that decisions depend on. It is in the journal, so `decide` needs no file. */
export const teamSchema = z.object({
  members: z.array(memberSchema),
  checks: texts,
  gates: texts,
  goalGates: optional(texts),
  attempts: number,
});
export type Team = z.infer<typeof teamSchema>;

export const questionSchema = z.object({ id: text, from: text, to: texts, subject: text });
export type Question = z.infer<typeof questionSchema>;

export const memorySchema = z.object({
  id: text,
  topic: text,
  from: text,
  subject: text,
  /** Whether its file says more than the subject. */
  more: optional(boolean),
  /** Relative to `memory/`. */
  file: text,
});
export type Memory = z.infer<typeof memorySchema>;

export const requestSchema = z.object({
  id: text,
  from: text,
  task: optional(text),
  subject: text,
  body: text,
  proposal: optional(mapping),
  /** An agent's own words for its proposal of a team. */
  reasons: optional(text),
});
export type Request = z.infer<typeof requestSchema>;

export const mailSchema = z.object({
  /** A message's `<room>/<file>`, or a notice's id. */
  id: text,
  at: number,
  from: text,
  /** Only a notice from the bot has its text here. A message's is in its file. */
  text: optional(text),
  /** As in the notice. */
  finished: optional(text),
  /** Direct mail waits until it is read. Of the others, only the newest are kept. */
  rank: z.enum(["direct", "broadcast", "routine"]),
  unread: texts,
  wakes: texts,
});
export type Mail = z.infer<typeof mailSchema>;

export const checkpointSchema = z.object({
  text,
  /** Its turn's task, and those that it names. */
  tasks: texts,
  turn: optional(text),
});
export type Checkpoint = z.infer<typeof checkpointSchema>;
