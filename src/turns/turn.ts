import { randomBytes } from "node:crypto";
import type { Event } from "../core/board/event.ts";
import { day } from "../core/board/gates.ts";
import { type State, type Turn, workOf } from "../core/board/state.ts";
import { briefing } from "../core/briefing/briefing.ts";
import { mailSection } from "../core/briefing/mail-section.ts";
import type { Material } from "../core/briefing/material.ts";
import { Failure } from "../core/protocol/failure.ts";
import { BOT } from "../core/protocol/message/message.ts";
import { goalBranch, taskBranch } from "../core/schedule/place.ts";
import type { Step } from "../core/schedule/situation.ts";
import { redact } from "../system/secrets/redact.ts";
import { closeTurn } from "./close-turn.ts";
import type { Context } from "./context.ts";
import { type Conversation, converse, emptyResult } from "./conversation.ts";
import { prepareFolder } from "./folders/work-folder.ts";
import { TurnJob } from "./job.ts";
import { launchFor } from "./launch.ts";
import { awaitTurnEnd } from "./manual.ts";
import { gatherMaterial } from "./material.ts";
import { remoteFor } from "./remote.ts";

/** Records a turn's start, and only then lets anything of it happen. `result` comes once its end is recorded too. */
export function startTurn(
  context: Context,
  step: Extract<Step, { kind: "turn" }>,
): { job: TurnJob; result: Promise<Conversation> } {
  const { state, workspace, settings } = context;
  const preview = context.preview();
  const { woken, ...owed } = step.owed;
  const material = gatherMaterial(workspace, settings, preview.state, { ...owed, round: state.round });
  const turn: Turn = {
    ...owed,
    id: `${state.round}-${owed.agent}-${randomBytes(4).toString("hex")}`,
    report: owed.kind === "review" ? workOf(preview.state, owed.task ?? "").report?.id : undefined,
    round: state.round,
    startedAt: Date.now(),
    place: step.place,
    shown: mailSection(material, owed.agent).shown,
    share: step.share,
  };
  const pinned = preview.files.map(({ file }) => file).filter((file) => !state.queue.includes(file));
  context.writer.commit([{ kind: "turn-started", turn, pinned, woken }, ...beginWork(state, turn)]);

  const job = new TurnJob(turn);
  return { job, result: carryOut(context, job, material) };
}

async function carryOut(context: Context, job: TurnJob, material: Material): Promise<Conversation> {
  const conversation = await runAgent(context, job, material).catch((error: unknown): Conversation => {
    if (!(error instanceof Failure)) throw error;
    const outcome = job.stopped
      ? ({ kind: "interrupted" } as const)
      : ({ kind: "unusable", detail: error.message } as const);
    return emptyResult(outcome);
  });
  await closeTurn(context, job.turn, conversation, job.stopped);
  return conversation;
}

async function runAgent(context: Context, job: TurnJob, material: Material): Promise<Conversation> {
  const { workspace, settings } = context;
  const { cwd, diff, conflicts } = await prepareFolder(context, job.turn, job.ending.signal);
  const folder = cwd === workspace.project ? undefined : cwd;
  const { text } = briefing({ ...material, diff: diff && redact(diff), conflicts, folder });
  const remote = remoteFor(context, job.turn);
  if (remote) return remote.converse(job, { cwd, conflicts }, text);
  const launch = launchFor(workspace, settings, job.turn, cwd, text);
  return launch.role.provider === "manual" ? awaitTurnEnd(context, job, text) : converse(context, job, launch);
}

function beginWork(state: State, { kind, task: id = "", agent, place, startedAt }: Turn): Event[] {
  const task = state.tasks.get(id);
  if (!task || kind !== "execute") return [];
  const events: Event[] = [];
  if (task.status === "pending" && task.assignee === agent) {
    events.push({
      kind: "task-changed",
      id,
      by: BOT,
      set: { status: "in-progress", start: task.start ?? day(startedAt) },
      quiet: true,
    });
  }
  if (place === "worktree" && !workOf(state, id).branch) {
    events.push({ kind: "branch-assigned", id, branch: taskBranch(id), goal: goalBranch(state, id) });
  }
  return events;
}
