import { teamStatus } from "../../api/queries/status.ts";
import { memberOf } from "../../core/board/team.ts";
import { statusOf } from "../../core/board/waits.ts";
import { isMessageName, readFileName } from "../../core/protocol/message/file-name.ts";
import { addSpend, NO_SPEND } from "../../core/protocol/outcome.ts";
import { idNumber, isFinished } from "../../core/protocol/task.ts";
import { formatSpend } from "../../core/protocol/text/amounts.ts";
import { oneLine } from "../../core/protocol/text/plain-text.ts";
import { listRoom, readRoomMessage } from "../../store/rooms/rooms.ts";
import { digest } from "../../system/files/digest.ts";
import { bold, literal } from "./discord-text.ts";
import { type Huddle, SENDER } from "./huddle.ts";

/** What there is to tell the channel since the last sync. Each is noted in the memory as told. */
export function gatherNews(huddle: Huddle): string[] {
  const { config } = huddle;
  const [summary, needs] = [summarize(huddle), newNeeds(huddle)];
  return [...agentsWords(huddle), ...(config.summaries ? summary : []), ...(config.needs ? needs : [])];
}

/** What was in the room before the first sync was not written for the channel. */
function agentsWords({ workspace, config, memory, state, settings }: Huddle): string[] {
  const known = new Set(memory.relayed);
  const folded = new Set(state.seen.get(config.room)?.split("/"));
  const names = listRoom(workspace, config.room).filter(
    (name) => isMessageName(name) && !known.has(name) && readFileName(name).sender !== SENDER,
  );
  const isFirst = !memory.relayed;
  // Wait for the fold before relaying a message: its turn may still be interrupted, or the bot may refuse it.
  const due = names.filter((name) => isFirst || (folded.has(name) && !state.refused.has(`${config.room}/${name}`)));
  memory.relayed = [...known, ...due];
  return (isFirst ? [] : due.sort()).flatMap((name) => {
    const message = readRoomMessage(workspace, `${config.room}/${name}`);
    if (message?.type !== "message" || !memberOf(settings.team, message.from)) return [];
    return `${bold(`${message.from}: ${message.subject}`)}\n${literal(message.body)}`;
  });
}

function summarize({ memory, state }: Huddle): string[] {
  const before = memory.summarized;
  if (before?.round === state.round) return [];
  const tasks = [...state.tasks.values()];
  const statuses = Object.fromEntries(tasks.map(({ id, status }) => [id, status]));
  memory.summarized = { round: state.round, nextTask: state.nextTask, statuses };
  if (!before || before.round > state.round) return [];

  const archived = Object.entries(before.statuses).flatMap(([id, status]) => {
    const now = statusOf(state, id);
    return state.tasks.has(id) || now === status ? [] : `${id} ${now}`;
  });
  const changed = tasks
    .filter(({ id, status }) => before.statuses[id] !== status)
    .map(({ id, status, title, assignee }) => {
      const isNew = idNumber(id) >= before.nextTask && status === "pending";
      return `${id} ${isNew ? "new" : status}: ${oneLine(title, 120)}${assignee && ` (${assignee})`}`;
    });
  const spends = [...state.spendByRound].filter(([round]) => round >= before.round && round < state.round);
  const spend = spends.map(([, spend]) => spend).reduce(addSpend, NO_SPEND);
  if (spends.length === 0 && changed.length + archived.length === 0) return [];
  const last = state.round - 1;
  const open = tasks.filter(({ status }) => !isFinished(status)).length;
  return [
    [
      bold(last === before.round ? `Round ${last}` : `Rounds ${before.round} to ${last}`),
      ...[...archived, ...changed].map((line) => `- ${literal(line)}`),
      literal(`${open} open, ${formatSpend(spend)}`),
    ].join("\n"),
  ];
}

/** A check's output and the user's own mail stay out of the channel. */
function newNeeds(huddle: Huddle): string[] {
  const { memory } = huddle;
  const needs = teamStatus(huddle).needs.filter(({ kind }) => kind !== "mail" && kind !== "denied");
  const told = new Set(memory.needs);
  memory.needs = needs.map(({ kind, ref, text }) => digest(`${kind} ${ref} ${text}`));
  return needs
    .filter((_, n) => !told.has(memory.needs[n] ?? ""))
    .map(({ kind, text, detail, commands }) =>
      [
        `${bold("Needs the user:")} ${literal(oneLine(text))}`,
        (kind === "question" || kind === "proposal") && detail && literal(detail),
        literal(`In the project's terminal: ${commands.join(", or ")}`),
      ]
        .filter(Boolean)
        .join("\n"),
    );
}
