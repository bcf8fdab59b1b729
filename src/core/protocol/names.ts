import { MAX_NAME_LENGTH } from "./limits.ts";
import { RESERVED_NAMES } from "./message/message.ts";
import { isPluginSender } from "./plugin-name.ts";
import { cite } from "./text/plain-text.ts";

const NOBODY = ["none", "null", "nobody", "unassigned", "~", "-", "n/a", ""];

/** ASCII is tried first, as compiling Unicode's classes takes a millisecond of every command. */
const hasNameLetters = (name: string): boolean =>
  /^[a-zA-Z\d][\w-]*$/.test(name) || /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_-]*$/u.test(name);

export const readName = (text: string): string => text.trim().replace(/^@+/, "").toLowerCase().normalize();

/** Whether the text is a way to write that a field is empty. */
export const meansNone = (text: string): boolean => NOBODY.includes(text.trim().toLowerCase());

/** Whether an agent, the user or the bot could have this name. */
export const isName = (name: string): boolean => name.length <= MAX_NAME_LENGTH && hasNameLetters(name);

/** Why this cannot be an agent's name. */
export function nameFault(name: string): string | undefined {
  if (name.trim() === "") return "an agent's name cannot be empty";
  if (name.length > MAX_NAME_LENGTH) return `${cite(name)} is longer than ${MAX_NAME_LENGTH} characters`;
  if (!hasNameLetters(name))
    return `${cite(name)} cannot be a name: start with a letter or digit, and use only those, - and _`;
  const reserved = RESERVED_NAMES.includes(readName(name)) || meansNone(name) || isPluginSender(readName(name));
  return reserved ? `${cite(name)} is reserved: choose another name` : undefined;
}

/** The nearest name that an agent can have. A long one is cut between words, and keeps its `suffix`. */
export function asAgentName(text: string, suffix = ""): string {
  const name = readName(text);
  if (!nameFault(name + suffix)) return name + suffix;
  const words = name.match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}_]*/gu)?.join("-") ?? "agent";
  const room = MAX_NAME_LENGTH - suffix.length;
  const end = words.length <= room ? room : words.lastIndexOf("-", room);
  const short = words.slice(0, end > 0 ? end : room) + suffix;
  return nameFault(short) ? asAgentName(`agent-${words}`, suffix) : short;
}

/** Why this cannot be a room, which is one folder directly inside `chatrooms`. */
export function roomFault(room: string): string | undefined {
  if (room.trim() === "") return "a room's name cannot be empty";
  if (room.length > 2 * MAX_NAME_LENGTH + 1) return `${cite(room)} is too long for a room`;
  if (!/^\.|[/\\:*?"<>|\p{Cc}]|^\s|[\s.]$/u.test(room)) return undefined;
  return `${cite(room)} cannot be a room: use one folder name, such as general or alice-bob`;
}

/** Whether a path could name something outside the folder that it is relative to. */
export const leavesFolder = (path: string): boolean =>
  /^(?:[/\\]|~[/\\]|[a-z]:)|(?:^|[/\\])\.\.(?:[/\\]|$)|\0/i.test(path);
