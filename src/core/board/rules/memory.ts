import { type MessageOf, USER } from "../../protocol/message/message.ts";
import { oneLine } from "../../protocol/text/plain-text.ts";
import { slug } from "../../protocol/text/slug.ts";
import { confirm, type Event } from "../event.ts";
import { isUsers } from "../memory-index.ts";
import type { Memory, State } from "../state.ts";
import { agentPath } from "../team.ts";
import type { Turn } from "../turn.ts";
import { noteCheckpoint } from "./checkpoint.ts";
import { accept, type Decision, refuse } from "./decision.ts";

type Note = MessageOf<"memory">;

const SUBJECT_LENGTH = 240;

export function remember(state: State, message: Note, turn?: Turn): Decision {
  const { from, subject, body, ref } = message;
  const replaced = state.memory.get(memoryId(ref ?? ""));
  if (!replaced && /^m-?\d+$/i.test(ref ?? "")) return refuse(`there is no entry ${ref}. See them with: rounds memory`);
  const topic = message.topic ?? replaced?.topic ?? (from === USER ? "preferences" : "knowhow");
  if (topic !== "knowhow" && topic !== "checkpoint") return share(state, message, topic, replaced);

  if (from === USER) return refuse(`${topic} belongs to an agent. Name it with --as`);
  if (topic === "checkpoint") return accept(...noteCheckpoint(state, from, body || subject, turn));
  const path = `${agentPath(state.team, from)}/knowhow/${slug(subject, "note")}.md`;
  return accept({ kind: "file-written", path, text: `# ${subject}\n\n${body}\n` }, confirm(from, `Kept in ${path}.`));
}

/** An entry's id in canonical form. */
export const memoryId = (ref: string): string =>
  ref.trim().replace(/^m-?0*(\d+)$/i, (_all, number: string) => `M-${number.padStart(3, "0")}`);

/** Each entry has a file that is written once, so no edit to one is ever lost. A note without text only deletes `replaced`. */
function share(state: State, { from, subject, body }: Note, topic: string, replaced?: Memory): Decision {
  if (replaced && isUsers(replaced) && from !== USER)
    return refuse(`${replaced.id} is the user's, and only the user changes it`);
  const line = oneLine(subject || body, SUBJECT_LENGTH);
  if (!line && !replaced) return refuse("it needs a subject: what to remember, in one line");
  const kept = [...state.memory.values()].filter((entry) => entry !== replaced);
  const twin = kept.find((entry) => entry.subject === line && (isUsers(entry) || from !== USER));
  if (twin && !body && !replaced) return accept(confirm(from, `That is kept already, as ${twin.id}.`));

  const events: Event[] = replaced ? [{ kind: "memory-dropped", id: replaced.id }] : [];
  const id = memoryId(`M-${state.nextMemory}`);
  if (line) {
    const more = [subject, body].filter(Boolean).join("\n") !== line;
    const memory = { id, topic, from, subject: line, more, file: `${topic}/${id}-${slug(line, "note", 40)}.md` };
    const text = `${[subject && `# ${subject}`, body].filter(Boolean).join("\n\n")}\n`;
    events.push({ kind: "memory-kept", memory }, { kind: "file-written", path: `memory/${memory.file}`, text });
  }
  return accept(...events, confirm(from, line ? `Kept as ${id}, under ${topic}.` : `${replaced?.id} is forgotten.`));
}
