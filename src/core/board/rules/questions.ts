import { ALL, BOT, type Message } from "../../protocol/message/message.ts";
import { oneLine } from "../../protocol/text/plain-text.ts";
import type { Event } from "../event.ts";
import type { State } from "../state.ts";

/** A message to someone by name whose subject ends in a question mark is open until a `reply_to` names it. */
export function trackQuestions(state: State, message: Message, file: string): Event[] {
  const { type, from, subject, reply_to } = message;
  const answered = [...state.questions.keys()].filter((id) => id === reply_to || id.endsWith(`/${reply_to}`));
  const events = answered.map((id): Event => ({ kind: "question-answered", id }));
  const to = message.to.filter((name) => ![ALL, BOT, from].includes(name));
  if (type !== "message" || to.length === 0 || !/[?？؟]\s*$/.test(subject)) return events;
  return [...events, { kind: "question-asked", question: { id: file, from, to, subject: oneLine(subject, 160) } }];
}
