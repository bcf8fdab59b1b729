import * as z from "zod/mini";
import { endTurn } from "../api/by-hand/end-turn.ts";
import type { Caller } from "../api/caller.ts";
import { type MailMessage, messageNamed, roomMessages } from "../api/messages/mail.ts";
import { send } from "../api/messages/send.ts";
import { stateSeenBy } from "../api/messages/trial.ts";
import { diffOfTask, taskDetail } from "../api/queries/tasks.ts";
import { openTasks } from "../core/board/state.ts";
import { messageText } from "../core/briefing/mail-section.ts";
import { quote, taskLine } from "../core/briefing/quote.ts";
import { AGENT_MESSAGE_TYPES, MEMORY_TOPICS } from "../core/protocol/message/message.ts";
import { STATUSES, taskFields } from "../core/protocol/task.ts";
import { firstFew } from "../core/protocol/text/first-few.ts";
import type { Workspace } from "../store/workspace.ts";

/** A larger result is thrown away by some CLIs. */
const RESULT_LIMIT = 60_000;
const TASKS_LISTED = 200;

export interface Tool<Input = never> {
  description: string;
  /** The schema shown to the model. The arguments are parsed leniently, as a message file is. */
  shown: z.ZodMiniType;
  accepts: z.ZodMiniType<Input>;
  readOnly?: boolean;
  call(input: Input, workspace: Workspace, caller: Caller): string | Promise<string>;
}

const text = z.optional(z.string());
const data = z.optional(z.looseObject({}));
const { priority, assignee, acceptance, depends_on, parent, gates } = taskFields;

const message = z.looseObject({
  type: z.enum(AGENT_MESSAGE_TYPES),
  subject: z.string(),
  ...{ body: text, room: text, to: text, ref: text, reply_to: text, key: text, back_to: text },
  ...{ assignee, priority, acceptance, depends_on, parent, gates },
  status: z.optional(z.enum(STATUSES)),
  ...{ concerns: text, decisions: text, tests_changed: text, already_failing: text, result: data, proposal: data },
  verdict: z.optional(z.enum(["approve", "changes"])),
  topic: z.optional(z.enum(MEMORY_TOPICS)),
});
const anyFields = z.record(z.string(), z.unknown());
const ending = { summary: z.string(), checkpoint: text };
const lookUp = z.object({ task: text, diff: text, message: text, room: text });

const tool = <Input>(definition: Tool<Input>): Tool => definition as unknown as Tool;

export const TOOLS: Record<string, Tool> = {
  end_turn: tool({
    description: "Posts all your messages and ends your turn. Call it once, last.",
    shown: z.object({ ...ending, messages: z.optional(z.array(message)) }),
    accepts: z.object({ summary: text, checkpoint: z.nullish(z.string()), messages: z.nullish(z.array(anyFields)) }),
    call({ summary, checkpoint, messages }, workspace, caller) {
      endTurn(workspace, caller, { summary, checkpoint: checkpoint ?? undefined, messages: messages ?? [] });
      return "Posted. Your turn is over.";
    },
  }),
  send_message: tool({
    description:
      "Posts one message, with the fields of those in end_turn. Prefer end_turn: nobody reads it before your turn is over.",
    shown: z.looseObject({ type: z.string(), subject: z.string(), body: text, to: text, ref: text }),
    accepts: anyFields,
    call: (fields, workspace, caller) => `Posted as ${send(workspace, caller, fields, { whole: true }).file}.`,
  }),
  look_up: tool({
    description:
      "Fetches one task, a task's diff, one message, or a room's recent mail. With no argument, the open tasks.",
    shown: lookUp,
    accepts: lookUp,
    readOnly: true,
    async call(input, workspace, caller) {
      const found = await find(input, workspace, caller);
      return found.length > RESULT_LIMIT
        ? `${found.slice(0, RESULT_LIMIT)}\n(cut at ${RESULT_LIMIT} characters)`
        : found;
    },
  }),
};

async function find(
  { task, diff, message, room }: z.infer<typeof lookUp>,
  workspace: Workspace,
  caller: Caller,
): Promise<string> {
  const show = (limit: number) => (letter: MailMessage) =>
    messageText(letter.id, letter, limit, { via: "tools", workspace: workspace.root });
  if (message) return show(RESULT_LIMIT)(messageNamed(workspace, message));
  if (room) return roomMessages(workspace, room, 20).map(show(1500)).join("\n") || "No messages.";
  const state = stateSeenBy(workspace, caller);
  if (diff) return quote((await diffOfTask(workspace, state, diff)) || "No changed file is on record.");
  if (task) return JSON.stringify(taskDetail(workspace, state, task));
  const open = openTasks(state);
  return firstFew(open, TASKS_LISTED, taskLine, (count) => `(${count} more)`).join("\n") || "No open tasks.";
}
