import { agendaOf } from "../../core/schedule/agenda.ts";
import { dueByHand } from "../../core/schedule/due-by-hand.ts";
import { placeOf } from "../../core/schedule/place.ts";
import { askRun } from "../../store/lock/control.ts";
import type { Workspace } from "../../store/workspace.ts";
import type { HandMode } from "../../turns/by-hand.ts";
import { beginByHand, prepareByHand } from "../../turns/by-hand.ts";
import { Context } from "../../turns/context.ts";
import { catchUpOnTurns, openContext } from "../fold.ts";
import { refuseUnconfirmed } from "../run/consent.ts";
import { leftWaiting } from "../run/left-waiting.ts";
import { planRun } from "../run/plan.ts";

/** Begins an agent's turn by hand and prepares its work folder: through the live run, or else in this process. */
export async function openTurn(workspace: Workspace, agent: string, mode: HandMode): Promise<void> {
  while ((await askRun(workspace, { kind: "begin-turn", agent, mode })) === "no-run") {
    const context = await openContext(workspace, "command", () => {}, true);
    if (!(context instanceof Context)) continue;
    try {
      return await openHere(context, agent, mode);
    } finally {
      context.store.journal.close();
    }
  }
}

async function openHere(context: Context, agent: string, mode: HandMode): Promise<void> {
  const { workspace, settings } = context;
  await catchUpOnTurns(context);
  const { state } = context.store.preview();
  // Reuse the goal and isolation of the run that ended while waiting for this turn.
  const left = leftWaiting(workspace, state);
  const due = dueByHand(state, agent, left.task ? [left.task] : []);
  const request = left.task && !agendaOf(state, [left.task]).open.some(({ id }) => id === due?.task) ? {} : left;
  const plan = await planRun({ settings, state, repo: context.repo }, { ...request, byHand: true }, true);
  // A worktree runs the config's `setup`.
  if (due?.task && placeOf(state, due.task, plan) !== "in-place") await refuseUnconfirmed(workspace, settings);
  const begun = await beginByHand(context, { agent, mode, plan, projectInUse: false });
  if (begun) await prepareByHand(context, begun, new AbortController().signal);
}
