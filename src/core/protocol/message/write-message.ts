import type { NewTask } from "../task.ts";
import { isPrintable, yamlEntry, yamlJson } from "../text/write-yaml.ts";
import { batchList } from "./batch-list.ts";
import type { Message } from "./message.ts";
import { DATA_KEYS, ITEM_KEYS, MESSAGE_KEYS } from "./message-keys.ts";

/** A message's file. It reads back equal, except for white space at the ends of its body. */
export function writeMessage(message: Message): string {
  const body = message.body.trim();
  const tasks = message.type === "task-create" ? message.tasks : undefined;
  // If the body has control characters or could be read as a batch, it goes in the header, where it can be escaped.
  const below = isPrintable(body) && !(message.type === "task-create" && !tasks?.length && batchList(body));
  const to = message.to.length === 1 ? message.to[0] : message.to;
  const header = entries({ ...message, to, tasks: undefined, body: below ? undefined : body }, MESSAGE_KEYS, 0);
  const batch = tasks?.length ? `tasks:\n${tasks.map(item).join("")}` : "";
  return `---\n${header}${batch}---\n${below && body ? `\n${body}\n` : ""}`;
}

const item = (task: NewTask): string => `  - ${entries(task, ITEM_KEYS, 4).slice(4) || "{}\n"}`;

function entries(fields: Record<string, unknown>, keys: readonly string[], indent: number): string {
  let text = "";
  for (const key of keys) {
    const value = fields[key];
    if (value === undefined) continue;
    text += DATA_KEYS.includes(key)
      ? `${" ".repeat(indent)}${key}: ${yamlJson(value)}\n`
      : yamlEntry(key, value, indent);
  }
  return text;
}
