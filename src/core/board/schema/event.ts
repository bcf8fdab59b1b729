// The schemas in this folder, with those that they import, are the journal's format. A kind or an optional field may be
// added. One that was released keeps its name and meaning, which test/store/journal/format-2.test.ts holds.

import * as z from "zod/mini";
import { boolean, flag, mapping, number, optional, text, texts, variant } from "../../protocol/schema-parts.ts";
import type { Task } from "../../protocol/task-schema.ts";
import { taskSchema } from "../../protocol/task-schema.ts";
import type { Patch } from "../patch.ts";
import { archivedWorkSchema } from "./archived-work.ts";
import { checkpointSchema, mailSchema, memorySchema, questionSchema, requestSchema, teamSchema } from "./records.ts";
import { crashesSchema, pauseSchema, turnEndSchema, turnResultSchema, turnSchema } from "./turn.ts";
import { workEventSchema } from "./work-event.ts";

/** A line from the bot. It goes into the room's receipt and to its reader's mail. */
const noticeSchema = variant("notice", {
  to: text,
  text,
  wakes: boolean,
  room: optional(text),
  /** Set on replies to a message, so that a notice read in a preview is recognised after the fold. */
  id: optional(text),
  /** The task that it says is done. The notice is out of date once that is reopened. */
  finished: optional(text),
});
export type Notice = z.infer<typeof noticeSchema>;

/** New values for some of a task's fields. `null` takes a field away. */
const taskPatchSchema: z.ZodMiniType<Patch<Task>> = z.object(
  Object.fromEntries(Object.entries(taskSchema.shape).map(([key, field]) => [key, z.nullish(field)])),
);

/** A decision, as the journal stores it. Replaying it runs no rules, so a later release cannot change history. */
const eventSchema = z.discriminatedUnion("kind", [
  variant("team-changed", { team: teamSchema }),
  variant("message-folded", { file: text, hash: text, from: optional(text), refused: optional(text) }),
  /** Ends a fold. The turns named are over and all their messages are folded. */
  variant("fold-ended", { turns: texts }),
  variant("mail-sent", { mail: mailSchema }),
  variant("mail-read", { by: text, ids: texts }),
  noticeSchema,
  variant("task-created", { task: taskSchema, root: optional(text), key: optional(text) }),
  variant("task-changed", {
    id: text,
    by: text,
    set: taskPatchSchema,
    note: optional(text),
    why: optional(text),
    quiet: flag,
  }),
  ...workEventSchema.def.options,
  variant("task-woken", { id: text }),
  /** `work` has an entry for each of the `tasks`, in their order. */
  variant("tasks-archived", { tasks: z.array(taskSchema), work: z.array(archivedWorkSchema) }),
  /** Task numbers below `next` are never given out. */
  variant("ids-reserved", { next: number }),
  variant("request-opened", { request: requestSchema }),
  variant("request-settled", { id: text }),
  variant("question-asked", { question: questionSchema }),
  variant("question-answered", { id: text }),
  variant("checkpoint-noted", { agent: text, checkpoint: checkpointSchema }),
  variant("memory-kept", { memory: memorySchema }),
  variant("memory-dropped", { id: text }),
  /** `path` is relative to the workspace. */
  variant("file-written", { path: text, text }),
  /** The user has approved these values. They are set in the config as it is by then. */
  variant("config-changed", { changes: mapping }),
  variant("phase-began", { round: number, phase: z.literal([1, 2, 3, 4, 5]) }),
  variant("turn-started", { turn: turnSchema, pinned: texts, woken: boolean }),
  /** `idle`: it made no progress, so its task sleeps. Older lines leave it out. */
  variant("turn-ended", { id: text, end: turnEndSchema, result: turnResultSchema, idle: optional(boolean) }),
  /** A turn by hand has sent its `turn-end`, and waits for its work to be collected. */
  variant("turn-handed-in", { id: text }),
  /** A briefing was read and no work followed, so the turn is discarded. */
  variant("turn-abandoned", { id: text }),
  /** A `turn-end` from an agent that had not begun a turn. */
  variant("turn-taken-by-hand", { agent: text, task: optional(text) }),
  variant("run-started", { scope: texts }),
  variant("run-ended", { reason: text }),
  variant("crash-noted", { model: text, crashes: crashesSchema }),
  /** The user may have changed accounts, so the percentages that were read no longer hold. */
  variant("subscription-forgotten", { account: text }),
  /** `provider` names an account or one of its models. */
  variant("provider-paused", { provider: text, pause: pauseSchema }),
]);
export type Event = z.infer<typeof eventSchema>;

/** One line of the journal. `at` rises strictly from one to the next. */
export const commitSchema = z.object({ seq: number, at: number, events: z.array(eventSchema) });
export type Commit = z.infer<typeof commitSchema>;
