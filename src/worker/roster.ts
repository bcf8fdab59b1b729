import type { Redis } from "ioredis";
import type { Permissions, Role } from "../core/protocol/settings/role.ts";
import { counted } from "../core/protocol/text/amounts.ts";
import { version } from "../installation.ts";
import type { Settings } from "../store/settings.ts";
import { PREFIX, readWire, type WorkerInfo, workerInfoSchema } from "./wire.ts";

const ROSTER = `${PREFIX}:workers`;
const infoKey = (id: string): string => `${PREFIX}:offer:${id}`;

/** From the narrowest to the widest. */
export const CEILINGS: readonly Permissions[] = ["read-only", "edit", "sandbox", "auto", "bypass"];

/** Publishes what a worker can do. It expires after its lease, so the worker repeats this as a heartbeat. */
export async function announce(redis: Redis, info: WorkerInfo): Promise<void> {
  await redis.set(infoKey(info.id), JSON.stringify(info), "PX", info.leaseMs);
  await redis.sadd(ROSTER, info.id);
}

export async function withdraw(redis: Redis, { id }: WorkerInfo): Promise<void> {
  await redis.del(infoKey(id));
}

/** The workers that are there now, by name. */
export async function readRoster(redis: Redis): Promise<WorkerInfo[]> {
  const ids = await redis.smembers(ROSTER);
  const texts = ids.length > 0 ? await redis.mget(ids.map(infoKey)) : [];
  const gone = ids.filter((_, n) => texts[n] === null);
  if (gone.length > 0) await redis.srem(ROSTER, gone);
  return texts.flatMap((text) => readWire(workerInfoSchema, text) ?? []).sort((a, b) => a.name.localeCompare(b.name));
}

/** Why a worker cannot take a turn in this role or, without one, a check. Worded to follow the worker's name. */
export function unfitness(info: WorkerInfo, role?: Pick<Role, "provider" | "permissions">): string | undefined {
  if (info.version !== version) return `runs rounds ${info.version}, and this is ${version}`;
  if (!role) return undefined;
  if (!info.providers[role.provider]) return `does not offer ${role.provider}`;
  // A role that sets no level takes the sandbox only where the worker allows it.
  const level = role.permissions ?? "edit";
  if (CEILINGS.indexOf(level) <= CEILINGS.indexOf(info.ceiling)) return undefined;
  return `allows at most ${info.ceiling}, and the role needs --permissions ${level}`;
}

/** Where the ceiling is `edit`, a role that sets no level gets just that. */
export function withinCeiling(settings: Settings, { ceiling }: WorkerInfo): Settings {
  if (ceiling !== "edit") return settings;
  return {
    ...settings,
    agents: settings.agents.map((role) => ({ ...role, permissions: role.permissions ?? ceiling })),
  };
}

export const describeWorker = ({ name, providers, concurrency, ceiling }: WorkerInfo): string =>
  `${name} offers ${Object.keys(providers).join(", ")}: ${counted(concurrency, "turn")} at a time, with permissions up to ${ceiling}.`;
