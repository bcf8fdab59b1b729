import { nameInRoom, readFileName } from "../protocol/message/file-name.ts";
import { ALL, type Message, USER } from "../protocol/message/message.ts";
import type { Mail } from "./state.ts";
import { memberOf, RECRUITER, reportsOf, staffOf, type Team, teamRoom, topLeads } from "./team.ts";

/** Who is shown a message and whom it wakes. Task messages to `all` go to nobody, as the board shows their effect. */
export function audience(team: Team, room: string, message: Message): Pick<Mail, "rank" | "unread" | "wakes"> {
  const others = (names: string[]): string[] =>
    [...new Set(names)].filter((name) => name !== message.from && (name === USER || memberOf(team, name)));
  if (message.type === "turn-end") {
    return { rank: "routine", unread: others(colleagues(team, message.from)), wakes: [] };
  }

  const pair = pairIn(team, room);
  const named = others([...message.to, ...(message.mentions ?? []), ...(pair ?? []), ...repliedTo(message)]);
  const toAll = message.type === "message" && message.to.includes(ALL) && !pair;
  const calledForAll = toAll && message.from === USER && named.length === 0 ? firstResponders(team, room) : [];
  const wakes = others([...named, ...calledForAll]);
  const direct = others([...wakes, ...(message.cc ?? [])]);
  const unread = others([...direct, ...(toAll ? (teamIn(team, room) ?? staffOf(team)) : [])]);
  return { rank: direct.length > 0 ? "direct" : "broadcast", unread, wakes };
}

/** The two members of a pair room. Names may hold hyphens, so every place to cut is tried. */
function pairIn(team: Team, room: string): string[] | undefined {
  const exists = (name: string): boolean => name === USER || !!memberOf(team, name);
  const lower = room.toLowerCase();
  for (let cut = lower.indexOf("-"); cut > 0; cut = lower.indexOf("-", cut + 1)) {
    const pair = [lower.slice(0, cut), lower.slice(cut + 1)];
    if (pair.every(exists)) return pair;
  }
  return undefined;
}

function teamIn(team: Team, room: string): string[] | undefined {
  const lead = team.members.find(({ name }) => teamRoom(name) === room)?.name;
  return lead ? [lead, ...reportsOf(team, lead)] : undefined;
}

/** The agents with the same lead, or also with none. The lead itself is not told of every turn. */
function colleagues(team: Team, name: string): string[] {
  const lead = memberOf(team, name)?.reports_to;
  return staffOf(team).filter((other) => memberOf(team, other)?.reports_to === lead);
}

function firstResponders(team: Team, room: string): string[] {
  const choices = [teamIn(team, room)?.slice(0, 1) ?? [], topLeads(team), staffOf(team)];
  return choices.find((names) => names.length > 0) ?? [RECRUITER];
}

function repliedTo({ type, reply_to, to }: Message): string[] {
  // A verdict names the report that it judges, and the bot tells the author what follows from it.
  if (type === "answer" || type === "task-review") return [];
  const sender = reply_to && to.includes(ALL) && readFileName(nameInRoom(reply_to)).sender;
  return sender ? [sender] : [];
}
