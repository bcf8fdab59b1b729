import { setTimeout as sleep } from "node:timers/promises";
import { liveRun } from "../../store/lock/lock.ts";
import type { Workspace } from "../../store/workspace.ts";
import { type Detached, detach } from "../run/detach.ts";
import { type Goal, goalTask } from "../run/goal.ts";
import { refuseOwnTerms } from "../run/join.ts";
import { readLive } from "../run/live.ts";
import type { RunRequest } from "../run/run.ts";

const EXIT_WAIT_MS = 5000;

export type Started = Detached | { kind: "question"; question: string };

class Unanswered extends Error {}

/**
 * Starts a run for someone who cannot be asked on the spot. A question that `answers` lacks ends the try, and comes
 * back. An answer counts only for the very words that were asked, so nothing is confirmed that was not shown.
 */
export async function startRun(
  workspace: Workspace,
  goal: Goal | undefined,
  request: RunRequest,
  answers: Map<string, boolean>,
): Promise<Started> {
  const live = goal && readLive(workspace);
  if (live) refuseOwnTerms(live, request);
  const task = goal && (await goalTask(workspace, goal));
  try {
    return await detach(workspace, { ...request, task }, async (question) => {
      const answer = answers.get(question);
      if (answer === undefined) throw new Unanswered(question);
      return answer;
    });
  } catch (error) {
    if (!(error instanceof Unanswered)) throw error;
    for (let waited = 0; waited < EXIT_WAIT_MS && liveRun(workspace); waited += 20) await sleep(20);
    return { kind: "question", question: error.message };
  }
}
