import { setTimeout as sleep } from "node:timers/promises";
import { liveTurnOf } from "../../core/board/state.ts";
import { EXIT, Failure } from "../../core/protocol/failure.ts";
import { batchList } from "../../core/protocol/message/batch-list.ts";
import { pairRoom, USER } from "../../core/protocol/message/message.ts";
import { readName } from "../../core/protocol/names.ts";
import { cleanLineEnds, oneLine } from "../../core/protocol/text/plain-text.ts";
import { loadState } from "../../store/journal/history.ts";
import { askRun, sendControl } from "../../store/lock/control.ts";
import { liveRun } from "../../store/lock/lock.ts";
import { agentNamed, loadSettings } from "../../store/settings.ts";
import type { Workspace } from "../../store/workspace.ts";
import { type Caller, callerOf, theUser } from "../caller.ts";
import { type Acted, act } from "./act.ts";
import { type Fields, send } from "./send.ts";

const STOP_WAIT_MS = 60_000;

export function addTask(workspace: Workspace, caller: Caller, title: string, fields: Fields): Promise<Acted> {
  const { body, notes } = fields;
  // A `tasks:` list in a message's body would make a batch of tasks. In `notes` it stays text.
  const asNotes = typeof body === "string" && batchList(cleanLineEnds(body));
  const texts = asNotes ? { body: undefined, notes: [notes, body].filter(Boolean).join("\n\n") } : {};
  return act(workspace, caller, { ...fields, ...texts, type: "task-create", subject: title });
}

export const updateTask = (workspace: Workspace, caller: Caller, ref: string, fields: Fields): Promise<Acted> =>
  act(workspace, caller, { subject: `Update ${ref}`, ...fields, type: "task-update", ref });

export const cancel = (workspace: Workspace, ref: string, reason?: string): Promise<Acted> =>
  updateTask(workspace, callerOf(workspace), ref, { subject: `Cancel ${ref}`, status: "cancelled", body: reason });

/** Answers a request, an approval gate or a blocked task. An approval that names its `report` holds for no later one. */
export function respond(
  workspace: Workspace,
  verb: "approve" | "reject" | "answer",
  ref: string,
  words?: string,
  report?: string,
): Promise<Acted> {
  const verdict = verb === "answer" ? undefined : verb;
  return act(workspace, theUser(workspace, verb), {
    type: "answer",
    subject: `${verb} ${ref}`,
    ref,
    verdict,
    body: words,
    reply_to: report,
  });
}

/** Gives an agent the user's words: in its live turn if it has one, and otherwise in its next. */
export function tell(workspace: Workspace, name: string, words: string): "interrupted" | "queued" | "no-run" {
  if (!words.trim())
    throw new Failure(`Nothing to tell. Give the words, as in: rounds tell ${name} "use the hook"`, EXIT.usage);
  const agent = agentNamed(loadSettings(workspace), readName(name)).name;
  const subject = oneLine(words, 72);
  const fields = { room: pairRoom(agent, USER), to: agent, subject, body: subject === words ? "" : words };
  const { file } = send(workspace, theUser(workspace, "interrupt a turn"), fields);
  if (!liveRun(workspace)) return "no-run";
  const inTurn = isInTurn(workspace, agent);
  sendControl(workspace, { kind: "tell", agent, file });
  return inTurn ? "interrupted" : "queued";
}

/** Ends the live run, or one agent's turn, and returns when that has happened. False if no run is live. */
export async function stop(workspace: Workspace, name?: string): Promise<boolean> {
  const agent = name && agentNamed(loadSettings(workspace), readName(name)).name;
  if (callerOf(workspace).turn) theUser(workspace, "stop a run or a turn");
  const run = liveRun(workspace);
  if (!run) return false;
  const goesOn = (): boolean => liveRun(workspace)?.pid === run.pid && (!agent || isInTurn(workspace, agent));
  const answer = await askRun(workspace, { kind: "stop", agent }, STOP_WAIT_MS);
  for (let waited = 0; goesOn(); waited += 20) {
    if (answer === "timed-out" || waited > STOP_WAIT_MS)
      throw new Failure(`The run (process ${run.pid}) does not answer. End it with: kill ${run.pid}`);

    await sleep(20);
  }
  return true;
}

const isInTurn = (workspace: Workspace, agent: string): boolean => {
  const turn = liveTurnOf(loadState(workspace).state, agent);
  return !!turn && turn.byHand !== "session";
};
