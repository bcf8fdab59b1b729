import type { TurnEnd } from "../core/board/turn.ts";
import { REMINDER, steering } from "../core/briefing/instructions.ts";
import { addSpend, NO_SPEND, type Outcome } from "../core/protocol/outcome.ts";
import { isProgram } from "../core/protocol/settings/abilities.ts";
import { mergeReports } from "../core/protocol/subscription.ts";
import { oneLine } from "../core/protocol/text/plain-text.ts";
import type { Launch, LaunchResult } from "../providers/launch.ts";
import { STARTING } from "../providers/output/tally.ts";
import { runLaunch } from "../providers/run-launch.ts";
import { readRoomMessage } from "../store/rooms/rooms.ts";
import type { Context } from "./context.ts";
import { hearActivity } from "./folders/watch-folder.ts";
import type { TurnJob } from "./job.ts";
import { transcriptPath } from "./launch.ts";
import type { Primer } from "./primer.ts";
import { continuesTask, dropSession, keepSession, sessionKey, withSession } from "./sessions.ts";

const SESSION_LOST =
  "Your earlier session could not be resumed. This briefing and your checkpoint are all that you have of it. The files are as you left them.";

const FAILS_ANY_REQUEST: Outcome["kind"][] = ["login", "usage-limit", "overload", "budget"];

type Answered = LaunchResult & { answered: boolean };

/** The combined result of a turn's processes. `heard` are the user's messages that interrupted it. */
export type Conversation = LaunchResult & Pick<TurnEnd, "worker" | "fault"> & { heard: string[] };

/** A turn of which nothing is known but how it ended, and perhaps what it spent. */
export const emptyResult = (outcome: Outcome, spend = NO_SPEND): Conversation => ({
  outcome,
  spend,
  lastWords: "",
  denied: [],
  heard: [],
});

/** Runs a turn's process. It is restarted for a message from the user, for a lost session, or for one reminder. */
export async function converse(context: Context, job: TurnJob, fresh: Launch, primer?: Primer): Promise<Conversation> {
  const { workspace } = context;
  const { agent } = job.turn;
  const total = emptyResult({ kind: "interrupted" });
  // A review always starts a fresh session, so that it judges only the work as it is now.
  const reviews = job.turn.kind === "review";
  const run = async (next: Launch) => addTo(total, await runOnce(context, job, next, total), next);
  let launch = withSession(workspace, fresh, reviews ? "fresh" : undefined);
  if (primer && !continuesTask(workspace, launch)) {
    launch = (await primer.rewind(context.state, job.turn, fresh, run)) ?? launch;
    if (FAILS_ANY_REQUEST.includes(total.outcome.kind)) return total;
  }
  const steeredSoFar = (): string => (total.heard.length > 0 ? `\n${steering(wordsIn(context, total.heard))}` : "");
  let reminded = isProgram(fresh.role);
  let fellBack = false;

  for (let told = job.takeTold(); ; told = job.takeTold()) {
    if (told.length > 0) launch = { ...launch, prompt: `${launch.prompt}\n${steering(wordsIn(context, told))}`.trim() };
    total.heard.push(...told);
    const { answered, ...result } = await run(launch);
    const rewound = !!launch.resume?.rewindTo;
    if (rewound && result.session) primer?.grew(result.session);
    // A process that ended before its first answer may have left no session to go on with.
    const session = answered || (launch.resume && !rewound) ? result.session : undefined;
    if (session && !(reviews && fresh.role.session === "preserve")) keepSession(workspace, fresh, session);
    await context.store.refresh();
    if (job.stopped || context.store.hasEnded(job.turn)) return total;

    const { kind } = result.outcome;
    const trouble = sessionTrouble(result.outcome, !!launch.resume, answered);
    if (kind === "interrupted") {
      if (answered && session) launch = { ...fresh, resume: session, prompt: "" };
    } else if (kind === "exited" && !reminded && result.session) {
      reminded = true;
      launch = { ...fresh, resume: result.session, prompt: REMINDER };
    } else if (trouble && rewound && !answered) {
      // The agent has lost nothing, as its task had not begun.
      primer?.drop();
      launch = { ...fresh, prompt: fresh.prompt + steeredSoFar() };
    } else if (trouble) {
      primer?.drop();
      if (fresh.role.session === "preserve") {
        const detail = `${agent}'s session ${trouble}, and its role says \`session: preserve\`. To start a new one from its checkpoint: rounds agent reset ${agent}`;
        return { ...total, outcome: { kind: "unusable", detail } };
      }
      dropSession(workspace, sessionKey(fresh.role));
      if (fellBack) return total;
      fellBack = true;
      context.note(`${agent}'s session ${trouble}. It starts a new one from its checkpoint.`);
      launch = { ...fresh, prompt: `${fresh.prompt}\n${SESSION_LOST}\n${steeredSoFar()}` };
    } else return total;
  }
}

/** Adds one process's result to the turn's, and passes it on. */
function addTo(total: Conversation, ran: Answered, { isPrimer }: Launch): Answered {
  const { answered: _, ...result } = ran;
  Object.assign(total, result, {
    spend: addSpend(total.spend, result.spend),
    lastWords: isPrimer ? "" : total.lastWords || result.lastWords,
    denied: [...total.denied, ...result.denied],
    model: result.model ?? total.model,
    subscription: mergeReports(total.subscription, result.subscription),
  });
  return ran;
}

/** Why a session cannot go on, where a new one might. Worded to follow "its session". */
function sessionTrouble(outcome: Outcome, resumed: boolean, answered: boolean): string | undefined {
  if (outcome.kind === "lost-session" && resumed) return "is lost";
  if (outcome.kind === "too-long" && resumed) return "grew too long";
  if (outcome.kind !== "crashed") return undefined;
  if (outcome.rejected && (resumed || answered)) return `was refused by the API (${oneLine(outcome.detail, 200)})`;
  return resumed && !answered ? `could not be resumed (${oneLine(outcome.detail, 200)})` : undefined;
}

/** The one place where a turn's process is run. */
async function runOnce(context: Context, job: TurnJob, launch: Launch, { spend }: Conversation): Promise<Answered> {
  const { turn } = job;
  const { limits } = context.settings.config;
  const usd = turn.share.usd === undefined ? undefined : turn.share.usd - spend.usd;
  const tokens = turn.share.tokens - spend.tokens;
  if (tokens <= 0 || (usd ?? 1) <= 0)
    return { outcome: { kind: "budget" }, spend: NO_SPEND, lastWords: "", denied: [], answered: false };
  let answered = false;
  const result = await runLaunch(
    { ...launch, budget: { usd, tokens } },
    {
      timeoutMs: limits.turn_timeout,
      silenceMs: limits.silence_timeout,
      signal: job.signal,
      transcript: transcriptPath(context.workspace, turn.id),
      onEvent: (event) => hearActivity(context, turn, launch.role.provider, event),
      onProgress(progress) {
        answered ||= progress.activity !== STARTING || progress.spend.tokens > 0;
        context.emit({ kind: "progress", turn, progress: { ...progress, spend: addSpend(spend, progress.spend) } });
      },
    },
  );
  return { ...result, answered };
}

const wordsIn = ({ workspace }: Context, files: string[]): string =>
  files
    .flatMap((file) => readRoomMessage(workspace, file) ?? [])
    .map(({ subject, body }) => body || subject)
    .join("\n\n");
