import { liveTurnOf, workOf } from "../../core/board/state.ts";
import { briefing } from "../../core/briefing/briefing.ts";
import type { Material } from "../../core/briefing/material.ts";
import { dueByHand } from "../../core/schedule/due-by-hand.ts";
import type { View } from "../../store/view.ts";
import { findRepo } from "../../system/git/repo.ts";
import { reviewDiff } from "../../turns/folders/task-diff.ts";
import { workFolderOf } from "../../turns/folders/work-folder.ts";
import { gatherMaterial } from "../../turns/material.ts";
import { leftWaiting } from "../run/left-waiting.ts";

export interface Brief {
  turn: Material["turn"];
  text: string;
  shown: string[];
}

/** The briefing for the agent's live turn, or for the one that it would have next. */
export async function brief(view: View, agent: string, overrides: Partial<Material> = {}): Promise<Brief> {
  const { workspace, settings, preview } = view;
  const live = liveTurnOf(view.state, agent);
  const { task: goal } = leftWaiting(workspace, preview.state);
  const owed = live ?? dueByHand(preview.state, agent, goal ? [goal] : []);
  const idle: Omit<Material["turn"], "round"> = {
    agent,
    kind: view.state.phase === 4 ? "execute" : "plan",
    offered: [],
  };
  const turn = { round: view.state.round, ...(owed ?? idle) };
  const workFolder = live && workFolderOf(workspace, live.id);
  const material = gatherMaterial(workspace, settings, preview.state, turn);
  const reviewed =
    turn.kind === "review" && turn.task && workOf(preview.state, turn.task).report ? turn.task : undefined;
  const diff =
    reviewed && (await reviewDiff(await findRepo(workspace.project, workspace.root), preview.state, reviewed));
  const onBranch = turn.kind === "execute" && workOf(preview.state, turn.task ?? "").branch;
  const folder = workFolder?.cwd ?? (onBranch ? `the worktree that \`rounds turn ${agent}\` opens` : workspace.project);
  const { kind, task, round, offered } = turn;
  const made = briefing({
    ...material,
    via: "commands",
    diff,
    // A review outside the project's folder is in a throwaway copy.
    folder: reviewed && folder === workspace.project ? undefined : folder,
    conflicts: workFolder?.conflicts,
    unowed: !owed,
    ...overrides,
  });
  return { turn: { agent, kind, task, round, offered }, ...made };
}
