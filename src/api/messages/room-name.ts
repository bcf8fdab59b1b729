import { GENERAL, pairRoom, USER } from "../../core/protocol/message/message.ts";
import { readName } from "../../core/protocol/names.ts";
import { listRooms } from "../../store/rooms/rooms.ts";
import type { Workspace } from "../../store/workspace.ts";
import { listFolder } from "../../system/files/files.ts";

/** The room that is meant, whatever its case or the order of a pair. An agent's name means the room shared with it. */
export function roomFor(workspace: Workspace, speaker: string, named: string): string {
  if (named === GENERAL) return named;
  const name = readName(named.replace(/^#/, ""));
  const rooms = listRooms(workspace);
  const existing = (wanted: string): string | undefined => rooms.find((room) => readName(room) === wanted);
  const members = [USER, ...listFolder(workspace.path("agents")).map((entry) => readName(entry.name))];
  const first = members.find((one) => name.startsWith(`${one}-`) && members.includes(name.slice(one.length + 1)));
  const shared = members.includes(name) && name !== speaker ? pairRoom(speaker, name) : name;
  const meant = first ? pairRoom(first, name.slice(first.length + 1)) : shared;
  const pair = first ? [first, name.slice(first.length + 1)] : shared === name ? [] : [speaker, name];
  const madeByHand = [pair.join("-"), pair.toReversed().join("-")].map(existing).find(Boolean);
  return existing(name) ?? existing(meant) ?? madeByHand ?? meant;
}
