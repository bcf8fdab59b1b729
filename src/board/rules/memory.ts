import { type MessageOf, USER } from "../../protocol/message.ts";
import { confirm, type EventOf } from "../event.ts";
import type { State } from "../state.ts";
import { memberOf, type Team } from "../team.ts";
import { accept, type Decision, refuse } from "./decision.ts";

export function remember(state: State, message: MessageOf<"memory">): Decision {
  const { from, subject, body, topic = "knowhow" } = message;
  if (from === USER) return refuse(`${topic} belongs to an agent. Name it with --as`);
  if (topic === "checkpoint") return accept(writeCheckpoint(state.team, from, body || subject));
  const path = `${agentPath(state.team, from)}/knowhow/${slug(subject)}.md`;
  return accept({ kind: "file-written", path, text: `# ${subject}\n\n${body}\n` }, confirm(from, `Kept in ${path}.`));
}

export const writeCheckpoint = (team: Team, agent: string, text: string): EventOf<"file-written"> => ({
  kind: "file-written",
  path: `${agentPath(team, agent)}/checkpoint.md`,
  text: `${text.trim()}\n`,
});

const agentPath = (team: Team, name: string): string => `agents/${memberOf(team, name)?.folder ?? name}`;

const slug = (text: string): string =>
  text
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu)
    ?.join("-")
    .slice(0, 60) ?? "note";
