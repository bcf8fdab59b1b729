import { basename } from "node:path";
import { type Card, cardsOf } from "../api/dashboard/cards.ts";
import { caveatsOf } from "../api/dashboard/caveats.ts";
import { diffFiles } from "../api/dashboard/diff-files.ts";
import { waitingWork } from "../api/dashboard/landing.ts";
import { liveDiff } from "../api/dashboard/live-diff.ts";
import { changeOf, landingOf, reviewOf } from "../api/dashboard/review.ts";
import { roomsOf, unreadInRooms } from "../api/dashboard/rooms.ts";
import { roundBoard } from "../api/dashboard/round-board.ts";
import { RunHistory } from "../api/dashboard/run-history.ts";
import { spendingOf } from "../api/dashboard/spending.ts";
import { startScreen } from "../api/dashboard/start-run.ts";
import { teamFaults } from "../api/dashboard/team-faults.ts";
import { mailMessages, roomMessages } from "../api/messages/mail.ts";
import { teamStatus } from "../api/queries/status.ts";
import { diffOfTask, listTasks, taskDetail, taskHistory, withTask } from "../api/queries/tasks.ts";
import { readLive } from "../api/run/live.ts";
import { limitsOf, parallelOf } from "../api/run/plan.ts";
import { unreadMail } from "../core/board/mail.ts";
import { emptyState, liveTurns, workOf } from "../core/board/state.ts";
import { memberOf, staffOf, topLeads } from "../core/board/team.ts";
import { Failure } from "../core/protocol/failure.ts";
import { USER } from "../core/protocol/message/message.ts";
import { isProgram, SHELL_PROVIDER } from "../core/protocol/settings/abilities.ts";
import { DEFAULT_BUDGET_USD } from "../core/protocol/settings/config.ts";
import { cite } from "../core/protocol/text/plain-text.ts";
import { loadState } from "../store/journal/history.ts";
import { readView } from "../store/view.ts";
import type { Workspace } from "../store/workspace.ts";
import { endText } from "./failure-text.ts";
import { describeTurn, logLines, recentLines, transcriptSteps } from "./log-lines.ts";
import { readStartInput } from "./start-fields.ts";

const FINISHED_SHOWN = 6;
const ROUNDS_A_PAGE = 12;
const MAIL_SHOWN = 20;

type Query = Record<string, string | undefined>;

export type Reads = ReturnType<typeof readsOf>;

/** All that the page can read. None of it changes the workspace. */
export function readsOf(workspace: Workspace) {
  let history = new RunHistory(workspace);
  const past = (): RunHistory => {
    history = history.caughtUp();
    return history;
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
        ending: status.lastRun?.end && endText(status.lastRun.end),
        project: basename(workspace.project),
        root: workspace.root,
        unread: unreadInRooms(preview.state).length,
        staff: staffOf(settings.team),
        leads: topLeads(settings.team),
        checks: settings.team.checks,
        configured: { limits, parallel, defaultUsd: DEFAULT_BUDGET_USD },
        /** Of the tasks that have a live turn. */
        titles: Object.fromEntries(liveTurns(state).map(({ task = "" }) => [task, state.tasks.get(task)?.title])),
      };
    },

    /** What the live run, or else the last, has finished. Tasks with concerns come first. */
    outcome() {
      const { lastRun, finished, titles } = past();
      const state = current();
      const ids = [...finished].filter(([, at]) => at >= (lastRun?.startedAt ?? 0));
      const hasConcerns = ([id]: [string, number]): number => {
        const task = state.tasks.get(id);
        return Number(!!task && caveatsOf(state, task).concerns.length > 0);
      };
      const ordered = ids.length > 0 ? ids.toSorted((a, b) => hasConcerns(a) - hasConcerns(b)) : [...finished];
      const latest = ordered.slice(-FINISHED_SHOWN).reverse();
      const done = latest.map(([id, at]) => {
        const { assignee, concerns, proof } = state.tasks.get(id) ?? past().archived.get(id)?.task ?? {};
        const { summary } = workOf(state, id);
        return { id, at, title: titles.get(id) ?? "", assignee, proof, summary, ...caveatsOf(state, { id, concerns }) };
      });
      return { run: lastRun, doneInRun: ids.length, done, recent: recentLines(workspace, state) };
    },

    waiting: () => waitingWork(workspace, current()),
    landing: ({ goal = "" }: Query) => landingOf(workspace, goal),
    review: ({ id = "" }: Query) => reviewOf(workspace, id),
    /** `version` comes back as it was given, so that the page can tell an earlier read's answer from this one's. */
    change: async ({ id = "", version }: Query) => ({ ...(await changeOf(workspace, id)), version }),
    startScreen: (fields: Query) => startScreen(workspace, readStartInput(fields)),
    teamFaults: (fields: Query) => teamFaults(workspace, readStartInput(fields).team),

    board({ all, notes }: Query) {
      const state = current();
      const tasks = listTasks(workspace, state, !!all);
      const archived = all ? past().archived : undefined;
      const cards = cardsOf(state, tasks).map(
        (card, n): Card => ({
          ...card,
          root: card.root ?? archived?.get(card.id)?.root,
          notes: notes && [tasks[n]?.notes, tasks[n]?.acceptance].join("\n"),
        }),
      );
      return { cards, hasArchive: !!state.archived };
    },

    task({ id = "" }: Query) {
      const now = current();
      const { state, task } = withTask(workspace, now, id);
      const work = workOf(state, task.id);
      const commits = taskHistory(workspace, task.id);
      const verdicts = commits.flatMap(({ at, events }) =>
        events.flatMap((event) => (event.kind === "gate-judged" ? [{ ...event, at }] : [])),
      );
      return {
        ...taskDetail(workspace, now, id),
        task,
        summary: work.summary,
        baseline: work.baseline,
        isGoal: work.root === task.id,
        /** It was sent back, and has not reported since. */
        isReworking: !!work.evidence?.report && !work.report,
        inPlace: !!work.changed && !work.branch,
        verdicts,
        history: logLines(workspace, commits, emptyState()),
        turns: [...past().turns.values()].filter((turn) => turn.task === task.id).map(describeTurn),
      };
    },

    diff: async ({ id = "" }: Query) => diffFiles(await diffOfTask(workspace, current(), id)),
    liveDiff: ({ id = "" }: Query) => liveDiff(workspace, current(), id),

    /** The page of rounds that holds the one given, counted back from the newest. */
    timeline({ round }: Query) {
      const rounds = past().rounds.filter(({ eventful }) => eventful);
      const later = rounds.filter((past) => past.round > Number(round)).length;
      const end = rounds.length - Math.min(later - (later % ROUNDS_A_PAGE), Math.max(0, rounds.length - 1));
      const start = Math.max(0, end - ROUNDS_A_PAGE);
      return {
        rounds: rounds.slice(start, end).map((past) => ({ ...past, turns: past.turns.map(describeTurn) })),
        earlier: rounds[start - 1]?.round,
        later: rounds[end]?.round,
      };
    },

    round({ round }: Query) {
      const number = whole(round);
      const commits = past().commitsOf(number);
      return { ...roundBoard(workspace, number, commits), log: logLines(workspace, commits, current()) };
    },

    turn({ id = "" }: Query) {
      const { turns, titles } = past();
      const turn = turns.get(id);
      if (!turn) throw new Failure(`There is no turn ${cite(id)}.`);
      return {
        turn: describeTurn(turn),
        title: titles.get(turn.task ?? ""),
        /** A program's output is not Markdown. */
        isProgram: isProgram(memberOf(current().team, turn.agent) ?? { provider: SHELL_PROVIDER }),
        ...transcriptSteps(workspace, turn.id),
      };
    },

    rooms: () => roomsOf(workspace, readView(workspace).preview.state),
    room: ({ name = "", count }: Query) => roomMessages(workspace, name, whole(count)),
    mail({ room }: Query) {
      const unread = unreadMail(readView(workspace).preview.state, USER);
      const wanted = unread.filter(({ id, text }) => !room || (text === undefined && id.startsWith(`${room}/`)));
      return mailMessages(workspace, wanted.slice(0, MAIL_SHOWN), USER);
    },

    spend({ all }: Query) {
      const known = past();
      return spendingOf(known, readLive(workspace), all ? 0 : known.lastRun?.startedAt);
    },
  };
}

function whole(text = ""): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new Failure(`${cite(text)} is not a whole number from 1 up.`);
}
