import { liveTurns, workOf } from "../board/state.ts";
import { briefing } from "../briefing/briefing.ts";
import type { Material } from "../briefing/material.ts";
import { gatherMaterial } from "../engine/material.ts";
import { siteOf } from "../engine/sites/site.ts";
import { taskDiff } from "../engine/task-diff.ts";
import { findRepo } from "../git/repo.ts";
import { agendaOf } from "../schedule/agenda.ts";
import { notTaken } from "../schedule/availability.ts";
import type { View } from "../workspace/view.ts";

export interface Brief {
  turn: Material["turn"];
  text: string;
  shown: string[];
}

/** The briefing for the agent's live turn, or for the one that it would have next. */
export async function brief(view: View, agent: string, overrides: Partial<Material> = {}): Promise<Brief> {
  const { workspace, setup, preview } = view;
  const live = liveTurns(view.state).find((turn) => turn.agent === agent);
  const turn = live ?? { ...nextTurn(view, agent), round: view.state.round };
  const site = live && siteOf(workspace, live.id);
  const material = gatherMaterial(workspace, setup, preview.state, turn);
  const reviewed =
    turn.kind === "review" && turn.task && workOf(preview.state, turn.task).report ? turn.task : undefined;
  const diff = reviewed && (await taskDiff(await findRepo(workspace.project, workspace.root), preview.state, reviewed));
  const folder = site?.cwd ?? workspace.project;
  const { kind, task, round, offered } = turn;
  const made = briefing({ ...material, via: "commands", diff, folder, conflicts: site?.conflicts, ...overrides });
  return { turn: { agent, kind, task, round, offered }, ...made };
}

function nextTurn({ state, preview }: View, agent: string): Omit<Material["turn"], "round"> {
  const { plans, work } = agendaOf(preview.state);
  const own = (state.phase === 2 ? plans : [...work, ...plans]).filter((owed) => owed.agent === agent);
  const [owed = own[0]] = notTaken(preview.state, own);
  return owed ?? { agent, kind: state.phase === 4 ? "execute" : "plan", offered: [] };
}
