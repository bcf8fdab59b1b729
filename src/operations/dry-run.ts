import { extend, judge } from "../board/fold.ts";
import { fork } from "../board/state.ts";
import { launchFor } from "../engine/launch.ts";
import { withSession } from "../engine/sessions.ts";
import { GENERAL, USER } from "../protocol/message.ts";
import { taskId } from "../protocol/task.ts";
import { describeLaunch, refusal } from "../providers/probe.ts";
import { agendaOf } from "../schedule/agenda.ts";
import { needsBot } from "../schedule/next.ts";
import type { Limits, Owed } from "../schedule/situation.ts";
import { readView } from "../workspace/view.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type Goal, goalOf } from "./goal.ts";
import { ordersFor, type RunRequest } from "./run.ts";
import { vet } from "./send.ts";
import { activityOf } from "./status.ts";

export interface DryRun {
  limits: Limits;
  /** `command` is unset for a turn taken by hand. `refusal` is why its provider could not run it. */
  turns: (Pick<Owed, "agent" | "kind" | "task" | "reason"> & { command?: string; refusal?: string })[];
  skipped: { agent: string; reason: string }[];
  /** Tasks whose checks the bot would run, or that it would land. */
  gates: string[];
}

/** What a run would start with. It writes nothing and starts nothing. */
export function dryRun(workspace: Workspace, request: RunRequest, goal?: Goal): DryRun {
  const view = readView(workspace);
  const { setup } = view;
  const state = fork(view.preview.state);
  let task = goal && goalOf(view, goal);
  if (typeof task === "object") {
    const at = Date.now();
    const id = taskId(state.nextTask);
    for (const { message } of vet(workspace, { name: USER, vouched: false }, [task])) {
      const posted = { file: `${GENERAL}/goal.md`, room: GENERAL, at, modifiedAt: at, hash: "", signed: false };
      extend(
        { events: [], state },
        judge(state, { ...posted, reading: { kind: "message", message, warnings: [] } }),
        at,
      );
    }
    task = id;
  }

  const { limits, scope } = ordersFor(setup, state, { ...request, task }, false);
  const agenda = agendaOf(state, scope);
  const turns = [...agenda.plans, ...agenda.work].map(({ agent, kind, task, reason }) => {
    const share = { usd: limits.usd, tokens: limits.tokens };
    const launch = withSession(
      workspace,
      launchFor(workspace, setup, { agent, kind, task, share, id: "TURN" }, workspace.project, ""),
    );
    const runs = launch.role.provider !== "manual";
    return { agent, kind, task, reason, ...(runs && { command: describeLaunch(launch), refusal: refusal(launch) }) };
  });
  const skipped = setup.agents.filter(({ name }) => !turns.some(({ agent }) => agent === name));
  return {
    limits,
    turns,
    skipped: skipped.map((agent) => ({ agent: agent.name, reason: activityOf(agent, state, agenda).reason })),
    gates: agenda.open.filter((open) => needsBot(state, open)).map(({ id }) => id),
  };
}
