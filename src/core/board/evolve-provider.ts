import { addSpend, NO_SPEND } from "../protocol/outcome.ts";
import { isModel } from "../protocol/settings/abilities.ts";
import { type ModelChoice, modelName } from "../protocol/settings/model-choice.ts";
import {
  addPoints,
  type Points,
  type SubscriptionReport,
  type Usage,
  type UsageWindow,
  WINDOWS,
} from "../protocol/subscription.ts";
import { patchWork } from "./patch.ts";
import { choiceOfTurn } from "./pause.ts";
import type { Breakdown } from "./schema/work.ts";
import { type State, workOf } from "./state.ts";
import type { Turn, TurnEnd } from "./turn.ts";

export type { Breakdown } from "./schema/work.ts";

/** Two readings are of the same window if their reset times are this close. */
const RESET_DRIFT_MS = 30 * 60_000;

/** The latest that is known of a subscription. */
export type Subscription = Usage &
  Pick<SubscriptionReport, "credits"> & {
    at: number;
    /** What the latest run on it used. */
    used: Points;
  };

export function addBreakdown(a: Breakdown | undefined, b: Breakdown | undefined): Breakdown {
  const [models, points] = [{ ...a?.models }, { ...a?.points }];
  for (const [name, spend] of Object.entries(b?.models ?? {})) models[name] = addSpend(models[name] ?? NO_SPEND, spend);
  for (const [name, used] of Object.entries(b?.points ?? {})) points[name] = addPoints(points[name], used);
  return { models, points };
}

/** Such as `claude (claude-opus-5-6)`. Nothing for a turn that reached no model. */
export function modelOfTurn({ using, end }: Pick<Turn, "using" | "end">): string | undefined {
  if (!using || !isModel(using) || !end?.spend.turns) return undefined;
  return modelName({ ...using, account: using.provider, model: end.model ?? using.model });
}

/** Attributes a turn's spend to its model and its subscription. */
export function accountForModel(state: State, turn: Turn, end: TurnEnd): void {
  const { using } = turn;
  if (!using) return;
  const { spend, subscription } = end;
  const model = modelOfTurn({ using, end });
  if (model) state.spendByModel.set(model, addSpend(state.spendByModel.get(model) ?? NO_SPEND, spend));
  const used: Breakdown = {
    models: model ? { [model]: spend } : {},
    points: subscription ? { [using.account]: takeReading(state, using, subscription, end.at) } : {},
  };
  if (turn.task) patchWork(state, turn.task, { breakdown: addBreakdown(workOf(state, turn.task).breakdown, used) });
  if (!state.run) return;
  const covered = subscription && subscription.credits !== "in-use" ? spend.usd : 0;
  const coveredUsd = (state.run.coveredUsd ?? 0) + covered;
  state.run = { ...state.run, breakdown: addBreakdown(state.run.breakdown, used), coveredUsd };
}

/** A successful turn lifts its model's pause, unless the turn started before the pause did. */
export function noteModelWorks(state: State, turn: Turn): void {
  const choice = choiceOfTurn(state, turn);
  if (!choice) return;
  const model = modelName(choice);
  for (const name of [choice.account, model])
    if ((state.pauses.get(name)?.until ?? 0) <= turn.startedAt) state.pauses.delete(name);
  const crashes = state.crashes.get(model);
  if (crashes && !state.pauses.has(model)) state.crashes.set(model, { ...crashes, disproved: true });
}

/** Keeps the newer of each window, and returns the points used since the run's previous reading. */
function takeReading(state: State, { account }: ModelChoice, report: SubscriptionReport, at: number): Points {
  const known = state.subscriptions.get(account);
  const inThisRun = !!known && !!state.run?.breakdown?.points[account];
  const latest: Subscription = { ...known, credits: report.credits, at, used: {} };
  const points: Points = {};
  for (const name of WINDOWS) {
    const last = report.last[name];
    if (!last) continue;
    const before = (inThisRun ? known[name] : undefined) ?? report.first[name] ?? last;
    // Parallel turns may end in another order than their readings were taken, so ignore an older reading.
    const outdated = isLater(before, last) || (!isLater(last, before) && last.percent < before.percent);
    points[name] = outdated ? 0 : last.percent - (isLater(last, before) ? 0 : before.percent);
    latest[name] = outdated ? before : last;
  }
  state.subscriptions.set(account, { ...latest, used: addPoints(inThisRun ? known.used : {}, points) });
  return points;
}

const isLater = (a: UsageWindow, b: UsageWindow): boolean => a.resetsAt > b.resetsAt + RESET_DRIFT_MS;
