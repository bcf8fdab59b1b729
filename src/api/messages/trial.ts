import { extend, type Judgement, judge, planFold } from "../../core/board/fold.ts";
import { emptyState, type State } from "../../core/board/state.ts";
import type { Message } from "../../core/protocol/message/message.ts";
import { NO_SPEND } from "../../core/protocol/outcome.ts";
import { loadSettings } from "../../store/settings.ts";
import { readUnfolded } from "../../store/view.ts";
import type { Workspace } from "../../store/workspace.ts";
import type { Caller } from "../caller.ts";

export interface Draft {
  room: string;
  message: Message;
  signed: boolean;
}

/** Dry-runs these messages in order, and returns how the bot would decide each. */
export function tryOut(workspace: Workspace, caller: Caller, drafts: Draft[]): Judgement[] {
  const needsBoard = caller.turn !== undefined || !drafts.every(({ message }) => standsAlone(message));
  const state = needsBoard ? stateSeenBy(workspace, caller) : { ...emptyState(), team: loadSettings(workspace).team };
  const at = Date.now();
  return drafts.map(({ room, message, signed }, n) => {
    const file = `${room}/draft-${n}.md`;
    const judgement = judge(state, {
      file,
      room,
      at,
      modifiedAt: at,
      hash: "",
      signed,
      reading: { kind: "message", message, warnings: [] },
    });
    extend({ events: [], state }, judgement.events, at);
    return judgement;
  });
}

/** The preview, with what the caller's own turn has sent so far. */
export function stateSeenBy(workspace: Workspace, { turn: id }: Caller): State {
  const { state, posted } = readUnfolded(workspace);
  const turn = state.turns.get(id ?? "");
  const now = Date.now();
  // What a turn changed is known only once it has ended. Until then, assume that it changed files.
  const end = {
    at: now,
    outcome: { kind: "exited" } as const,
    ended: true,
    spend: NO_SPEND,
    changed: true,
    denied: [],
  };
  if (turn) state.turns.set(turn.id, { ...turn, end: turn.end ?? end });
  // A turn uses the journal's roster, so a half-edited role file cannot fail its last call.
  const team = turn ? state.team : loadSettings(workspace).team;
  const seen = planFold(state, team, posted, now).state;
  if (turn) seen.turns.set(turn.id, { ...turn, end });
  return seen;
}

/** Whether the message can be validated from the roster alone, without the board. */
function standsAlone(message: Message): boolean {
  if (message.type !== "task-create") return message.type === "message" || message.type === "turn-end";
  return [message, ...(message.tasks ?? [])].every(({ depends_on, parent }) => !depends_on?.length && !parent);
}
