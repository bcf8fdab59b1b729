import { join, resolve } from "node:path";
import { extend, judge } from "../../core/board/fold.ts";
import { fork, openTasks } from "../../core/board/state.ts";
import { GENERAL, USER } from "../../core/protocol/message/message.ts";
import { isPerson } from "../../core/protocol/settings/abilities.ts";
import { type Task, taskId } from "../../core/protocol/task.ts";
import { agendaOf } from "../../core/schedule/agenda.ts";
import { needsBot } from "../../core/schedule/next.ts";
import { placeOf } from "../../core/schedule/place.ts";
import type { DueTurn, Limits } from "../../core/schedule/situation.ts";
import type { Launch } from "../../providers/launch.ts";
import { describeLaunch, faultOf } from "../../providers/start/probe.ts";
import { readView } from "../../store/view.ts";
import type { Workspace } from "../../store/workspace.ts";
import { worktreesFolder } from "../../system/git/places.ts";
import { scratchFolders } from "../../turns/folders/scratch.ts";
import { launchFor } from "../../turns/launch.ts";
import { withSession } from "../../turns/sessions.ts";
import { vet } from "../messages/send.ts";
import { activityOf } from "../queries/activity.ts";
import { repoOf } from "../repo.ts";
import { type FileReading, type Goal, goalOf } from "./goal.ts";
import { planRun } from "./plan.ts";
import type { RunRequest } from "./run.ts";

export interface DryRun {
  /** With `--file`: how it is read, and the goal with its open subtasks as they would then be. */
  file?: FileReading;
  tasks?: Task[];
  limits: Limits;
  /** `refusal` is why its provider could not run it. A turn taken by hand has neither that nor a `command`. */
  turns: (Pick<DueTurn, "agent" | "kind" | "task" | "reason"> & { command?: string; refusal?: string })[];
  skipped: { agent: string; reason: string }[];
  /** Tasks whose checks the bot would run, or that it would land. */
  gates: string[];
}

/** What a run would start with. It changes nothing in the project and starts no agent. */
export async function dryRun(workspace: Workspace, request: RunRequest, goal?: Goal): Promise<DryRun> {
  const view = readView(workspace);
  const { settings } = view;
  const state = fork(view.preview.state);
  const { id, messages = [], reading } = (goal && goalOf(workspace, view, goal)) ?? {};
  const task = goal && (id ?? taskId(state.nextTask));
  const at = Date.now();
  for (const [n, { message }] of vet(workspace, { name: USER, vouched: true }, messages).entries()) {
    const posted = { file: `${GENERAL}/goal-${n}.md`, room: GENERAL, at, modifiedAt: at, hash: "", signed: true };
    extend(
      { events: [], state },
      judge(state, { ...posted, reading: { kind: "message", message, warnings: [] } }).events,
      at,
    );
  }

  const repo = await repoOf(workspace);
  const plan = await planRun({ settings, state, repo }, { ...request, task });
  const { limits, scope } = plan;
  const folderOf = (agent: string, task = ""): string => {
    const place = task && placeOf(state, task, plan);
    if (place === "scratch") return join(scratchFolders(workspace), task);
    return place === "worktree" && repo ? resolve(worktreesFolder(repo), agent, repo.prefix) : workspace.project;
  };
  const agenda = agendaOf(state, scope);
  const turns = [...agenda.plans, ...agenda.work].map(({ agent, kind, task, reason }) => {
    const share = { usd: limits.usd, tokens: limits.tokens };
    const launch = withSession(
      workspace,
      launchFor(workspace, settings, { agent, kind, task, share, id: "TURN" }, folderOf(agent, task), ""),
    );
    return { agent, kind, task, reason, ...startOf(launch) };
  });
  const skipped = settings.agents.filter(({ name }) => !turns.some(({ agent }) => agent === name));
  return {
    file: reading,
    tasks: reading ? openTasks(state).filter(({ id, parent }) => id === task || parent === task) : undefined,
    limits,
    turns,
    skipped: skipped.map((agent) => ({ agent: agent.name, reason: activityOf(agent, state, agenda).reason })),
    gates: agenda.open.filter((open) => needsBot(state, open)).map(({ id }) => id),
  };
}

function startOf(launch: Launch): { command?: string; refusal?: string } {
  if (isPerson(launch.role)) return {};
  try {
    return { command: describeLaunch(launch) };
  } catch (error) {
    return { refusal: faultOf(error) };
  }
}
