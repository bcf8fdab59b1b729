import type { Question, State } from "../../core/board/state.ts";
import { USER } from "../../core/protocol/message/message.ts";

/** A message that no reply has answered, or a request that the user has not. */
export type OpenQuestion = Question & { kind: "message" | "request" | "proposal" };

/** Those that `name` asked or owes an answer to, read or not. The user sees everyone's. */
export function openQuestions({ questions, requests }: State, name: string): OpenQuestion[] {
  const all = [
    ...[...requests.values()].map(
      ({ id, from, subject, proposal }): OpenQuestion => ({
        kind: proposal ? "proposal" : "request",
        ...{ id, from, to: [USER], subject },
      }),
    ),
    ...[...questions.values()].map((question): OpenQuestion => ({ kind: "message", ...question })),
  ];
  return all.filter(({ from, to }) => name === USER || from === name || to.includes(name));
}
