import { afterTurn, describeOutcome, resultOf } from "../core/board/after-turn.ts";
import type { Event } from "../core/board/event.ts";
import { DENIALS_KEPT } from "../core/board/evolve-turn.ts";
import { memberOf } from "../core/board/team.ts";
import type { Turn, TurnEnd } from "../core/board/turn.ts";
import { ALL, GENERAL, isReport } from "../core/protocol/message/message.ts";
import { isProgram } from "../core/protocol/settings/abilities.ts";
import { oneLine } from "../core/protocol/text/plain-text.ts";
import { post } from "../store/rooms/rooms.ts";
import { redact } from "../system/secrets/redact.ts";
import type { Context } from "./context.ts";
import type { Conversation } from "./conversation.ts";
import { collectFolder, forgetFolder } from "./folders/work-folder.ts";

/**
 * Collects a turn's work and records its end. Call it after its process has exited and the store has been refreshed.
 */
export async function closeTurn(
  context: Context,
  turn: Turn,
  conversation: Conversation,
  stopped?: string,
  signal = new AbortController().signal,
): Promise<void> {
  const { outcome, lastWords, heard, worker, model, subscription } = conversation;
  // Grants do not apply to plan or review turns, so offer no rule for their denials.
  const denied = conversation.denied
    .slice(0, DENIALS_KEPT)
    .map((denial) => (turn.kind === "execute" ? { ...denial, task: turn.task } : { ...denial, rule: undefined }));
  const sent = context.store.sentIn(turn);
  const posted = !!turn.byHand || context.store.hasEnded(turn);
  const ended = turn.byHand
    ? outcome.kind === "exited"
    : posted || (outcome.kind === "exited" && isProgram(memberOf(context.state.team, turn.agent)));
  const {
    files,
    fault = conversation.fault,
    ...work
  } = await collectFolder(context, turn, sent.some(isReport), signal);

  const counts =
    conversation.spend.tokens > 0 || !["login", "unusable", "usage-limit", "overload"].includes(outcome.kind);
  const spend = {
    ...conversation.spend,
    turns: counts ? 1 : 0,
    unpriced: counts ? Math.min(1, conversation.spend.unpriced) : 0,
  };
  const end: TurnEnd = { at: Date.now(), outcome, ended, spend, denied, ...work, fault, worker, model, subscription };
  const events: Event[] = [];

  if (resultOf(end) !== "finished") {
    const earlier = context.state.cutOff.get(turn.task ?? turn.agent);
    end.cutOff = {
      why: stopped ?? describeOutcome(outcome),
      sent: [
        ...(earlier?.sent ?? []),
        ...sent.map(({ type, to, subject }) => oneLine(`${type} to ${to.join(", ")}: ${subject}`, 160)),
      ],
      files: [...new Set([...(earlier?.files ?? []), ...files])].slice(0, 100),
    };
  } else if (heard.length > 0) events.push({ kind: "mail-read", by: turn.agent, ids: heard });

  if (turn.task && turn.kind === "execute" && resultOf(end) === "finished" && !sent.some(isReport)) {
    const summary = (sent.find(({ type }) => type === "turn-end")?.body ?? lastWords).trim().slice(-2000);
    events.push({ kind: "task-left-unfinished", id: turn.task, summary: redact(summary), files: files.slice(0, 100) });
  }

  if (outcome.kind === "exited" && !posted) {
    const subject = ended ? `${turn.agent} ends the turn` : `${turn.agent} stopped without end_turn`;
    context.store.add(
      post(context.workspace, GENERAL, {
        type: "turn-end",
        from: turn.agent,
        to: [ALL],
        subject,
        body: lastWords.trim().slice(-2000),
        turn: turn.id,
      }),
    );
  }
  context.store.commit([...afterTurn(context.state, turn, end, sent), ...events]);
  forgetFolder(context.workspace, turn.id);
}
