import { pluginSender } from "../../core/protocol/plugin-name.ts";
import type { View } from "../../store/view.ts";
import type { Channel } from "./channel.ts";
import { type HuddleConfig, NAME } from "./config.ts";

export const SENDER = pluginSender(NAME);

export interface Outgoing {
  content: string;
  nonce: string;
  /** Set before the first send. If that send did arrive, the message is in the channel after this id. */
  triedAfter?: string;
}

/** The state kept between syncs, in the local state. Even if it is lost, no message is mirrored twice. */
export interface Memory {
  /** The channel and the room that the rest is about. */
  about: string;
  /** The newest message that has been dealt with. */
  cursor?: string;
  /** Up to this id, messages are from before the first sync. */
  historyEnd?: string;
  /** The bot's own user id. */
  self?: string;
  /** By attachment of the next message: how many syncs have tried to download it. */
  downloads?: Record<string, number>;
  /** The newest message that a meeting note was asked for. */
  notedUpTo?: string;
  outbox: Outgoing[];
  /** The board as of the last summary. */
  summarized?: { round: number; nextTask: number; statuses: Record<string, string> };
  needs: string[];
  /** The agents' files in the room that are not to be posted again. */
  relayed?: string[];
  limitedUntil?: number;
}

/** What the parts of a sync share. */
export interface Huddle extends View {
  config: HuddleConfig;
  channel: Channel;
  memory: Memory;
  save(): void;
}
