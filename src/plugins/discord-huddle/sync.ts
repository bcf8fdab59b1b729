import { announce } from "../../api/messages/send.ts";
import { Failure } from "../../core/protocol/failure.ts";
import { takeLock } from "../../store/lock/lock.ts";
import { PLUGINS } from "../../store/plugins.ts";
import { readView } from "../../store/view.ts";
import type { Workspace } from "../../store/workspace.ts";
import { readJson, readText, writeJson } from "../../system/files/files.ts";
import { Channel, RateLimited } from "./channel.ts";
import { CONFIG_FILE, NAME, readHuddleConfig } from "./config.ts";
import { type Huddle, type Memory, SENDER } from "./huddle.ts";
import { mirror } from "./inbound.ts";
import { askForNote } from "./note.ts";
import { emptyOutbox, fillOutbox } from "./outbound.ts";

export interface Synced {
  mirrored: number;
  posted: number;
  askedForNote: boolean;
}

/** One two-way sync with the channel. If it is killed, the next resumes from there. */
export async function sync(workspace: Workspace, { noteNow = false } = {}): Promise<Synced> {
  const own: Workspace = { ...workspace, local: (...parts) => workspace.local(PLUGINS, NAME, ...parts) };
  const locking = await takeLock(own, "command");
  if (locking.kind === "busy") throw new Failure(`Another sync (process ${locking.holder.pid}) does not end.`);
  try {
    return await exchange(open(workspace, own.local("memory.json")), noteNow);
  } finally {
    locking.release();
  }
}

async function exchange(huddle: Huddle, noteNow: boolean): Promise<Synced> {
  const { workspace, config, memory } = huddle;
  if (noteNow && !config.note_agent)
    throw new Failure(`${CONFIG_FILE}: no note_agent is set. Name the agent who writes it.`);
  fillOutbox(huddle);
  if (memory.limitedUntil && memory.limitedUntil > Date.now()) throw new RateLimited(memory.limitedUntil);

  // One direction's fault, such as a missing permission, does not stop the other.
  const faults: unknown[] = [];
  const step = async <T>(work: () => T | Promise<T>): Promise<T | undefined> => {
    try {
      return faults.some((fault) => fault instanceof RateLimited) ? undefined : await work();
    } catch (error) {
      faults.push(error);
      if (error instanceof RateLimited) memory.limitedUntil = error.until;
      huddle.save();
      return undefined;
    }
  };
  const mirrored = await step(() => mirror(huddle));
  const askedForNote =
    mirrored !== undefined && !!(await step(() => askForNote(huddle, noteNow ? 1 : config.note_after)));
  if (mirrored !== 0 || askedForNote) announce(workspace, { name: SENDER, vouched: false });
  const posted = await step(() => emptyOutbox(huddle));
  if (faults.length > 0) throw faults[0];
  return { mirrored: mirrored ?? 0, posted: posted ?? 0, askedForNote };
}

function open(workspace: Workspace, file: string): Huddle {
  const config = readHuddleConfig(readText(workspace.path(CONFIG_FILE)) ?? "");
  const token = process.env.DISCORD_BOT_TOKEN?.trim().replace(/^Bot\s+/, "");
  if (!token) throw new Failure(`DISCORD_BOT_TOKEN is not set. Fill it in: ${PLUGINS}/${NAME}/.env`);
  const about = `${config.channel} ${config.room}`;
  const kept = readJson<Memory>(file);
  const memory: Memory = kept?.about === about ? kept : { about, outbox: [], needs: [] };
  const channel = new Channel(config.channel, token, process.env.DISCORD_API_URL);
  return { ...readView(workspace), config, channel, memory, save: () => writeJson(file, memory) };
}
