import { rmSync } from "node:fs";
import { isUsers, MEMORY_INDEX, ownNotes } from "../../core/board/memory-index.ts";
import { memoryId } from "../../core/board/rules/memory.ts";
import type { Memory } from "../../core/board/state.ts";
import { Failure } from "../../core/protocol/failure.ts";
import { readInside } from "../../store/inside.ts";
import { readView } from "../../store/view.ts";
import type { Workspace } from "../../store/workspace.ts";
import type { Caller } from "../caller.ts";
import { type Acted, act } from "./act.ts";

/** The user's entries come first. `notes` are the lines that they typed into the index. */
export function readMemory(workspace: Workspace): { entries: Memory[]; notes: string } {
  const entries = [...readView(workspace).preview.state.memory.values()];
  entries.sort((a, b) => Number(isUsers(b)) - Number(isUsers(a)));
  return { entries, notes: ownNotes(readInside(workspace, MEMORY_INDEX)) };
}

export function entryOf(workspace: Workspace, ref: string): Memory & { text: string } {
  const entry = readMemory(workspace).entries.find(({ id }) => id === memoryId(ref));
  if (!entry) throw new Failure(`There is no entry ${ref}. See them with: rounds memory`);
  return { ...entry, text: readInside(workspace, `memory/${entry.file}`) ?? entry.subject };
}

/** The first line is what briefings show, and the rest goes into the entry's file. */
export function keep(
  workspace: Workspace,
  caller: Caller,
  text: string,
  topic: string,
  replaces?: string,
): Promise<Acted> {
  const [subject, ...rest] = text.trim().split("\n");
  if (!subject) throw new Failure('There is nothing to keep. Say it, as in: rounds memory add "Use pnpm, never npm"');
  const ref = replaces && entryOf(workspace, replaces).id;
  return act(workspace, caller, { type: "memory", topic, subject, body: rest.join("\n"), ref });
}

export async function forget(workspace: Workspace, caller: Caller, ref: string): Promise<Acted> {
  const { id, file } = entryOf(workspace, ref);
  const acted = await act(workspace, caller, { type: "memory", subject: "", ref: id });
  const dropped = acted.events.some(({ kind }) => kind === "memory-dropped");
  if (dropped && readInside(workspace, `memory/${file}`) !== undefined)
    rmSync(workspace.path("memory", file), { force: true });
  return acted;
}
