import { BOT } from "../../protocol/message/message.ts";
import { requestId, type Task } from "../../protocol/task.ts";
import { oneLine } from "../../protocol/text/plain-text.ts";
import type { Event } from "../event.ts";
import { groupBy } from "../group-by.ts";
import { type State, workOf } from "../state.ts";
import { closeByBot } from "./stage-task.ts";
import { asText, valueAt } from "./template.ts";

/** A majority of all voters decides. Without one, the stage waits for the user's answer. */
export function countVotes(state: State, held: Task, voters: Task[]): Event[] {
  const { batch = [], followedUp, summary } = workOf(state, held.id);
  const votes = voters.map(({ title, result }) => ({
    voter: title,
    choice: asText(valueAt(result, "choice")),
    reason: asText(valueAt(result, "reason")),
  }));
  const counts = [...groupBy(votes, ({ choice }) => [choice])].map(([choice, own]) => [choice, own.length] as const);
  const tally = Object.fromEntries(counts);
  const winner = counts.find(([, count]) => count * 2 > batch.length);
  const decided = (decision: string, by: string): Event[] => {
    const dissent = votes.filter(({ choice }) => choice !== decision);
    const lines = [`Decided by ${by}: ${decision}`, ...dissent.map((vote) => `Dissent: ${ballot(vote)}`)];
    return closeByBot(held, lines.join("\n"), { result: { decision, by, tally, dissent } });
  };
  if (winner) return decided(winner[0], `${winner[1]} of ${batch.length} votes`);
  if (followedUp) return decided(summary ?? "", "the user");

  const subject = "The vote is split. Which do you choose?";
  const request = {
    id: requestId(state.nextRequest),
    from: BOT,
    task: held.id,
    subject,
    body: votes.map(ballot).join("\n"),
  };
  return [
    { kind: "request-opened", request },
    { kind: "stage-followed-up", id: held.id },
  ];
}

const ballot = ({ voter, choice, reason }: Record<"voter" | "choice" | "reason", string>): string =>
  oneLine(`${choice} (${voter}): ${reason}`, 600);
