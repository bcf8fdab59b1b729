import { basename } from "node:path";
import { cardsOf } from "../api/dashboard/cards.ts";
import { waitingBranches } from "../api/dashboard/landing.ts";
import { roomsOf, unreadInRooms } from "../api/dashboard/rooms.ts";
import { roundBoard } from "../api/dashboard/round-board.ts";
import { RunHistory } from "../api/dashboard/run-history.ts";
import { spendingOf } from "../api/dashboard/spending.ts";
import { planLanding } from "../api/land/land.ts";
import { mailMessages, roomMessages } from "../api/messages/mail.ts";
import { teamStatus } from "../api/queries/status.ts";
import { diffOfTask, listTasks, taskDetail, taskHistory, withTask } from "../api/queries/tasks.ts";
import { describeEnd } from "../api/run/last-run.ts";
import { limitsOf, parallelOf } from "../api/run/plan.ts";
import { unreadMail } from "../core/board/mail.ts";
import { emptyState, workOf } from "../core/board/state.ts";
import { staffOf, topLeads } from "../core/board/team.ts";
import { Failure } from "../core/protocol/failure.ts";
import { USER } from "../core/protocol/message/message.ts";
import { cite } from "../core/protocol/text/plain-text.ts";
import { loadState } from "../store/journal/history.ts";
import { readView } from "../store/view.ts";
import type { Workspace } from "../store/workspace.ts";
import { logLines, recentLines, toldTurn, transcriptSteps } from "./log-lines.ts";

const FINISHED_SHOWN = 6;
const ROUNDS_A_PAGE = 12;
const MAIL_SHOWN = 20;

type Query = Record<string, string | undefined>;

export type Reads = ReturnType<typeof readsOf>;

/** All that the page can read. None of it changes the workspace. */
export function readsOf(workspace: Workspace) {
  let chronicle = new RunHistory(workspace);
  const past = (): RunHistory => {
    chronicle = chronicle.caughtUp();
    return chronicle;
  };
  const current = () => loadState(workspace).state;

  return {
    status() {
      const view = readView(workspace);
      const { settings, state, preview } = view;
      const [limits, parallel] = [limitsOf(settings.config), parallelOf(settings.config, state)];
      const status = teamStatus(view);
      return {
        ...status,
        ending: status.lastRun?.end && describeEnd(status.lastRun.end),
        project: basename(workspace.project),
        unread: unreadInRooms(preview.state).length,
        staff: staffOf(settings.team),
        leads: topLeads(settings.team),
        checks: settings.team.checks,
        configured: { limits, parallel },
      };
    },

    /** Of the live run, or else the last. What it finished with concerns comes first. */
    outcome() {
      const { lastRun, finished, titles } = past();
      const state = current();
      const ids = [...finished].filter(([, at]) => at >= (lastRun?.startedAt ?? 0));
      const doubted = ([id]: [string, number]): number => Number(!!state.tasks.get(id)?.concerns);
      const ordered = ids.length > 0 ? ids.toSorted((a, b) => doubted(a) - doubted(b)) : [...finished];
      const latest = ordered.slice(-FINISHED_SHOWN).reverse();
      const done = latest.map(([id, at]) => {
        const { assignee, concerns } = state.tasks.get(id) ?? {};
        return { id, at, title: titles.get(id) ?? "", assignee, concerns, summary: workOf(state, id).summary };
      });
      return { run: lastRun, doneInRun: ids.length, done, recent: recentLines(workspace, state) };
    },

    branches: () => waitingBranches(workspace),
    landing: async ({ goal = "" }: Query) => (await planLanding(workspace, goal)) ?? null,

    board({ all }: Query) {
      const state = current();
      return { cards: cardsOf(state, listTasks(workspace, state, !!all)), hasArchive: !!state.archived };
    },

    task({ id = "" }: Query) {
      const now = current();
      const { state, task } = withTask(workspace, now, id);
      const commits = taskHistory(workspace, task.id);
      const verdicts = commits.flatMap(({ at, events }) =>
        events.flatMap((event) => (event.kind === "gate-judged" ? [{ ...event, at }] : [])),
      );
      return {
        ...taskDetail(workspace, now, id),
        task,
        summary: workOf(state, task.id).summary,
        verdicts,
        history: logLines(workspace, commits, emptyState()),
        turns: [...past().turns.values()].filter((turn) => turn.task === task.id).map(toldTurn),
      };
    },

    diff: ({ id = "" }: Query) => diffOfTask(workspace, current(), id),

    /** The page of rounds that holds the one given, counted back from the newest. */
    timeline({ round }: Query) {
      const rounds = past().rounds.filter(({ eventful }) => eventful);
      const later = rounds.filter((past) => past.round > Number(round)).length;
      const end = rounds.length - Math.min(later - (later % ROUNDS_A_PAGE), Math.max(0, rounds.length - 1));
      const start = Math.max(0, end - ROUNDS_A_PAGE);
      return {
        rounds: rounds.slice(start, end).map((past) => ({ ...past, turns: past.turns.map(toldTurn) })),
        earlier: rounds[start - 1]?.round,
        later: rounds[end]?.round,
      };
    },

    round({ round }: Query) {
      const number = whole(round);
      return { ...roundBoard(workspace, number), story: logLines(workspace, past().commitsOf(number), current()) };
    },

    turn({ id = "" }: Query) {
      const { turns, titles } = past();
      const turn = turns.get(id);
      if (!turn) throw new Failure(`There is no turn ${cite(id)}.`);
      return {
        turn: toldTurn(turn),
        title: titles.get(turn.task ?? ""),
        ...transcriptSteps(workspace, turn.id),
      };
    },

    rooms: () => roomsOf(workspace, readView(workspace).preview.state),
    room: ({ name = "", count }: Query) => roomMessages(workspace, name, whole(count)),
    mail: () => mailMessages(workspace, unreadMail(readView(workspace).preview.state, USER).slice(0, MAIL_SHOWN), USER),

    spend({ all }: Query) {
      const known = past();
      return { run: known.lastRun, ...spendingOf(known, all ? 0 : known.lastRun?.startedAt) };
    },
  };
}

function whole(text = ""): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new Failure(`${cite(text)} is not a whole number from 1 up.`);
}
