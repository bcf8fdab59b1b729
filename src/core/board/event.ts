export type { TurnResult } from "./schema/turn.ts";

import type { Event, Notice } from "./schema/event.ts";

export type { Commit, Event, Notice } from "./schema/event.ts";
export type { Verdict, WorkEvent } from "./schema/work-event.ts";

export type EventOf<K extends Event["kind"]> = Extract<Event, { kind: K }>;

export const confirm = (to: string, text: string): Notice => ({ kind: "notice", to, text, wakes: false });
export const alert = (to: string, text: string): Notice => ({ kind: "notice", to, text, wakes: true });

/**
 * Whether it counts as progress: a new task or a status change. A return to pending does not, as agents could loop on
 * it.
 */
export const isProgress = (event: Event): boolean =>
  event.kind === "task-created" ||
  (event.kind === "task-changed" && (event.set.status ?? "pending") !== "pending" && !event.quiet);

export const changesBoard = (event: Event): boolean =>
  event.kind === "task-created" ||
  event.kind === "task-changed" ||
  event.kind === "tasks-archived" ||
  event.kind === "ids-reserved";

export const changesMemory = ({ kind }: Event): boolean => kind === "memory-kept" || kind === "memory-dropped";
