import { existsSync } from "node:fs";
import { messageFileName } from "../../core/protocol/message/file-name.ts";
import { GENERAL } from "../../core/protocol/message/message.ts";
import { loadState } from "../../store/journal/history.ts";
import { keepCheckpointNow } from "../../store/journal/outputs.ts";
import { nextStamp, post, postAt } from "../../store/rooms/rooms.ts";
import { loadSettings } from "../../store/settings.ts";
import type { Workspace } from "../../store/workspace.ts";
import type { Caller } from "../caller.ts";
import { announce, type Fields, type Vetted, vet } from "../messages/send.ts";
import { forgetShown, shownTo } from "./shown.ts";

export interface TurnEnding {
  summary?: string;
  checkpoint?: string;
  messages?: Fields[];
}

/**
 * Posts a turn's messages and then its `turn-end`. Each message names that file, so they count together or not at all.
 */
export function endTurn(
  workspace: Workspace,
  caller: Caller,
  { summary, checkpoint, messages = [] }: TurnEnding,
): string {
  const byHand = caller.turn ? undefined : shownTo(workspace, caller.name);
  const closing = {
    type: "turn-end",
    subject: `${caller.name} ends the turn`,
    body: summary,
    checkpoint,
    ref: byHand?.task,
    read: byHand?.mail,
  };
  const drafts = vet(workspace, caller, [...messages, closing], true);
  const { message: end } = drafts.pop() as Vetted;

  let file: string | undefined;
  while (!file) {
    const stamps = drafts.map(nextStamp);
    const at = nextStamp();
    const marker = messageFileName(at, caller.name);
    if (existsSync(workspace.path("chatrooms", GENERAL, marker))) continue;
    for (const [n, { room, message, signed }] of drafts.entries()) {
      const bound = { ...message, with: marker };
      if (!postAt(workspace, room, bound, stamps[n] as number, signed)) post(workspace, room, bound, signed);
    }
    file = postAt(workspace, GENERAL, end, at) ?? post(workspace, GENERAL, end);
  }

  if (end.type === "turn-end" && end.checkpoint) {
    const team = caller.turn ? loadState(workspace).state.team : loadSettings(workspace).team;
    keepCheckpointNow(workspace, team, caller.name, end.checkpoint);
  }
  if (byHand) forgetShown(workspace, caller.name);
  announce(workspace, caller);
  return file;
}
