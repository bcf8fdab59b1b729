// Every turn, whoever takes it: begin → prepare → run → collect → end. Only the running differs:
// a local process (conversation.ts), a worker (remote.ts) or a person (by-hand.ts). close-turn.ts has the last two steps.

import { randomBytes } from "node:crypto";
import type { Event } from "../core/board/event.ts";
import { startTask } from "../core/board/rules/turn-end.ts";
import type { State } from "../core/board/state.ts";
import { workOf } from "../core/board/state.ts";
import { memberOf } from "../core/board/team.ts";
import type { Turn } from "../core/board/turn.ts";
import { briefing } from "../core/briefing/briefing.ts";
import { mailSection } from "../core/briefing/mail-section.ts";
import type { Material } from "../core/briefing/material.ts";
import { isPerson } from "../core/protocol/settings/abilities.ts";
import { goalBranch, taskBranch } from "../core/schedule/place.ts";
import type { Step } from "../core/schedule/situation.ts";
import { commitConvention } from "../system/git/convention.ts";
import { redact } from "../system/secrets/redact.ts";
import type { Context } from "./context.ts";
import type { WorkFolder } from "./folders/work-folder.ts";
import { prepareFolder } from "./folders/work-folder.ts";
import { gatherMaterial } from "./material.ts";

export type TurnStep = Extract<Step, { kind: "turn" }>;

/** A turn that is in the journal, with what its briefing is made from. */
export interface Begun {
  turn: Turn;
  material: Material;
}

/** Records a turn's start. Nothing of the turn may happen before this. */
export function beginTurn(context: Context, step: Omit<TurnStep, "kind">, byHand?: Turn["byHand"]): Begun {
  const { state, workspace, settings } = context;
  const preview = context.store.preview();
  const { woken, ...due } = step.owed;
  const material = gatherMaterial(
    workspace,
    settings,
    preview.state,
    { ...due, round: state.round },
    step.using?.provider,
  );
  const turn: Turn = {
    ...due,
    id: `${state.round}-${due.agent}-${randomBytes(4).toString("hex")}`,
    report: due.kind === "review" ? workOf(preview.state, due.task ?? "").report?.id : undefined,
    round: state.round,
    startedAt: Date.now(),
    place: step.place,
    shown: mailSection(material, due.agent).shown,
    share: step.share,
    using: byHand ? undefined : step.using,
    byHand,
  };
  const pinned = preview.files.map(({ file }) => file).filter((file) => !state.queue.includes(file));
  context.store.commit([{ kind: "turn-started", turn, pinned, woken }, ...beginWork(state, turn)]);
  return { turn, material };
}

/** Makes the turn's work folder ready, and writes its briefing. */
export async function prepareTurn(
  context: Context,
  { turn, material }: Begun,
  signal: AbortSignal,
): Promise<{ folder: WorkFolder; prompt: string }> {
  const { diff, ...folder } = await prepareFolder(context, turn, signal);
  const { cwd, conflicts, setupFailure } = folder;
  const elsewhere = cwd === context.workspace.project ? undefined : cwd;
  const { repo } = context;
  const commits =
    repo && turn.kind === "execute" && turn.place === "worktree" ? await commitConvention(repo) : undefined;
  const { baseline } = workOf(context.state, turn.task ?? "");
  const found = { baseline, diff: diff && redact(diff), conflicts, setupFailure, commits, folder: elsewhere };
  return { folder, prompt: briefing({ ...material, ...found }).text };
}

/**
 * Whether the user may only have been reading an agent's briefing. Such a turn does not start its task until it ends.
 */
export const mayBeReadingOnly = ({ team }: State, { byHand, agent }: Turn): boolean =>
  byHand === "commands" && !isPerson(memberOf(team, agent));

function beginWork(state: State, turn: Turn): Event[] {
  const { kind, task: id, agent, place, startedAt } = turn;
  if (!id || !state.tasks.has(id) || kind !== "execute") return [];
  const events = mayBeReadingOnly(state, turn) ? [] : startTask(state, agent, id, startedAt);
  if (place === "worktree" && !workOf(state, id).branch)
    events.push({ kind: "branch-assigned", id, branch: taskBranch(id), goal: goalBranch(state, id) });
  return events;
}
