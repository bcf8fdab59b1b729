import { existsSync } from "node:fs";
import { liveTurnOf, workOf } from "../../core/board/state.ts";
import { Failure } from "../../core/protocol/failure.ts";
import { readName } from "../../core/protocol/names.ts";
import { agendaOf } from "../../core/schedule/agenda.ts";
import { openInteractive } from "../../providers/start/interactive.ts";
import { markByHand, sendControl } from "../../store/lock/control.ts";
import { liveRun } from "../../store/lock/lock.ts";
import { agentNamed, loadSettings } from "../../store/settings.ts";
import { readView, type View } from "../../store/view.ts";
import type { Workspace } from "../../store/workspace.ts";
import { commitWork } from "../../system/git/commit-work.ts";
import { openWorktree } from "../../system/git/worktree.ts";
import { launchFor } from "../../turns/launch.ts";
import { keepSession, keptSession, withSession } from "../../turns/sessions.ts";
import { theUser } from "../caller.ts";
import { repoOf } from "../fold.ts";
import { type Brief, brief } from "./brief.ts";
import { refuseUnconfirmed } from "./confirmed.ts";
import { beginHandWork, keepHandWork } from "./hand-work.ts";
import { noteShown } from "./shown.ts";

/** Opens an agent's session on the user's terminal, with its briefing, in the folder that its task is in. */
export async function turnByHand(workspace: Workspace, name: string): Promise<number> {
  theUser(workspace, "open an agent's session");
  const settings = loadSettings(workspace);
  const agent = agentNamed(settings, readName(name));
  if (agent.provider === "manual") {
    throw new Failure(
      `${agent.name} has no CLI to open. Read its turn with: rounds brief --as ${agent.name}, and end it with: rounds end-turn --as ${agent.name}`,
    );
  }
  await refuseUnconfirmed(workspace, settings);
  const release = markByHand(workspace, agent.name);
  try {
    const view = readView(workspace);
    if (liveRun(workspace) && liveTurnOf(view.state, agent.name)) {
      throw new Failure(`${agent.name} is in a turn now. End that one first with: rounds stop ${agent.name}`);
    }
    const via = agent.provider === "command" ? "commands" : "tools";
    const turn = cutOffTurn(view, agent.name) ?? (await brief(view, agent.name)).turn;
    const { task } = turn;
    const { branch } = workOf(view.state, task ?? "");
    const repo = branch && (await repoOf(workspace));
    const cwd = repo
      ? (
          await openWorktree(repo, {
            name: agent.name,
            branch: branch.name,
            from: branch.goal,
            copy: settings.config.copy,
          })
        ).path
      : folderOf(view, turn);

    const { text, shown } = await brief(view, agent.name, { turn, via, folder: cwd });
    noteShown(workspace, agent.name, { mail: shown, task });
    if (task && turn.kind === "execute" && cwd === workspace.project) await beginHandWork(workspace, agent.name, task);
    const fresh = launchFor(workspace, view.settings, turn, cwd, text);
    const resumable = existsSync(keptSession(workspace, agent.name)?.cwd ?? "");
    const { exitCode, session } = await openInteractive(resumable ? withSession(workspace, fresh, "preserve") : fresh);
    await keepHandWork(workspace, agent.name);
    if (session) keepSession(workspace, fresh, session);
    if (repo) await commitWork(repo, cwd, { message: `${task}: by hand`, author: agent.name, hooks: false });
    return exitCode;
  } finally {
    release();
    if (liveRun(workspace)) sendControl(workspace, { kind: "release", agent: agent.name });
  }
}

/** The work that the agent was stopped in comes first, whatever the phase or the board has moved on to. */
function cutOffTurn({ preview: { state } }: View, agent: string): Brief["turn"] | undefined {
  const own = agendaOf(state).work.filter((owed) => owed.agent === agent);
  const latest = [...state.cutOff.keys()].findLast((id) => own.some(({ task }) => task === id));
  const owed = own.find(({ task }) => task === latest);
  return owed && { ...owed, round: state.round };
}

/** A task with `inputs` or `outputs` has a scratch folder, which its last session knows. */
function folderOf({ workspace, state }: View, { agent, task }: Brief["turn"]): string {
  const kept = keptSession(workspace, agent);
  return task && kept?.task === task && state.cutOff.has(task) && existsSync(kept.cwd) ? kept.cwd : workspace.project;
}
