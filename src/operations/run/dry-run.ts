import { join, resolve } from "node:path";
import { extend, judge } from "../../board/fold.ts";
import { fork } from "../../board/state.ts";
import { scratchFolders } from "../../engine/sites/scratch.ts";
import { launchFor } from "../../engine/turn/launch.ts";
import { withSession } from "../../engine/turn/sessions.ts";
import { worktreesFolder } from "../../git/places.ts";
import { GENERAL, USER } from "../../protocol/message/message.ts";
import { taskId } from "../../protocol/task.ts";
import type { Launch } from "../../providers/launch.ts";
import { describeLaunch, faultOf } from "../../providers/start/probe.ts";
import { agendaOf } from "../../schedule/agenda.ts";
import { needsBot } from "../../schedule/next.ts";
import { placeOf } from "../../schedule/place.ts";
import type { Limits, Owed } from "../../schedule/situation.ts";
import { readView } from "../../workspace/view.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { repoOf } from "../fold.ts";
import { activityOf } from "../look/activity.ts";
import { vet } from "../talk/send.ts";
import { ordersFor, worktreesFor } from "./before-run.ts";
import { type Goal, goalOf } from "./goal.ts";
import type { RunRequest } from "./run.ts";

export interface DryRun {
  limits: Limits;
  /** `refusal` is why its provider could not run it. A turn taken by hand has neither that nor a `command`. */
  turns: (Pick<Owed, "agent" | "kind" | "task" | "reason"> & { command?: string; refusal?: string })[];
  skipped: { agent: string; reason: string }[];
  /** Tasks whose checks the bot would run, or that it would land. */
  gates: string[];
}

/** What a run would start with. It changes nothing in the project and starts no agent. */
export async function dryRun(workspace: Workspace, request: RunRequest, goal?: Goal): Promise<DryRun> {
  const view = readView(workspace);
  const { setup } = view;
  const state = fork(view.preview.state);
  let task = goal && goalOf(view, goal);
  if (typeof task === "object") {
    const at = Date.now();
    const id = typeof task.ref === "string" ? task.ref : taskId(state.nextTask);
    for (const { message } of vet(workspace, { name: USER, vouched: true }, [task])) {
      const posted = { file: `${GENERAL}/goal.md`, room: GENERAL, at, modifiedAt: at, hash: "", signed: true };
      extend(
        { events: [], state },
        judge(state, { ...posted, reading: { kind: "message", message, warnings: [] } }),
        at,
      );
    }
    task = id;
  }

  const orders = ordersFor(setup, state, { ...request, task }, false);
  const { limits, scope } = orders;
  const repo = await repoOf(workspace);
  const worktrees = await worktreesFor({ repo, setup, state, workspace, note() {} }, request);
  const folderOf = (agent: string, task = ""): string => {
    const place = task && placeOf(state, task, { ...orders, worktrees });
    if (place === "scratch") return join(scratchFolders(workspace), task);
    return place === "worktree" && repo ? resolve(worktreesFolder(repo), agent, repo.prefix) : workspace.project;
  };
  const agenda = agendaOf(state, scope);
  const turns = [...agenda.plans, ...agenda.work].map(({ agent, kind, task, reason }) => {
    const share = { usd: limits.usd, tokens: limits.tokens };
    const launch = withSession(
      workspace,
      launchFor(workspace, setup, { agent, kind, task, share, id: "TURN" }, folderOf(agent, task), ""),
    );
    return { agent, kind, task, reason, ...startOf(launch) };
  });
  const skipped = setup.agents.filter(({ name }) => !turns.some(({ agent }) => agent === name));
  return {
    limits,
    turns,
    skipped: skipped.map((agent) => ({ agent: agent.name, reason: activityOf(agent, state, agenda).reason })),
    gates: agenda.open.filter((open) => needsBot(state, open)).map(({ id }) => id),
  };
}

function startOf(launch: Launch): { command?: string; refusal?: string } {
  if (launch.role.provider === "manual") return {};
  try {
    return { command: describeLaunch(launch) };
  } catch (error) {
    return { refusal: faultOf(error) };
  }
}
