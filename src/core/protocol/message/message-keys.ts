import { newTaskSchema } from "../task.ts";
import { type Vocabulary, vocabulary } from "../text/words.ts";
import { type MessageType, messageSchema } from "./message.ts";

const shapes = messageSchema.def.options.map((option) => option.shape);

export const KEYS_OF_TYPE: ReadonlyMap<MessageType, ReadonlySet<string>> = new Map(
  shapes.map((shape) => [shape.type.def.values[0] as MessageType, new Set(Object.keys(shape))]),
);
export const MESSAGE_TYPES: readonly MessageType[] = [...KEYS_OF_TYPE.keys()];
export const TYPES_WITH_REF: readonly unknown[] = shapes
  .filter((shape) => shape.ref.def.type === "string")
  .map((shape) => shape.type.def.values[0]);

const FIRST = ["from", "to", "time", "type", "subject", "ref", "status"];
const LAST = ["turn", "with", "signature", "body"];
const others = shapes.flatMap((shape) => Object.keys(shape)).filter((key) => !LAST.includes(key));

/** In the order that they are written. */
export const MESSAGE_KEYS: readonly string[] = [...new Set([...FIRST, ...others, ...LAST])];
export const ITEM_KEYS: readonly string[] = [...new Set(["title", "key", ...Object.keys(newTaskSchema.shape)])];
/** The keys whose values are JSON data, with numbers and booleans. */
export const DATA_KEYS: readonly string[] = ["result", "result_schema", "proposal"];

const SYNONYMS = {
  assignee: "assignedto assign",
  due: "duedate deadline",
  depends_on: "depends dependencies blockedby",
  acceptance: "acceptancecriteria",
  gates: "gate",
};

export const messageKey: Vocabulary<string> = vocabulary(MESSAGE_KEYS, { ...SYNONYMS, ref: "taskid" });

export const itemKey: Vocabulary<string> = vocabulary(ITEM_KEYS, {
  ...SYNONYMS,
  title: "subject",
  task_type: "type",
  notes: "body description",
});

export const readMessageType: Vocabulary<MessageType> = vocabulary(MESSAGE_TYPES);
