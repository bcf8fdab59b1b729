import type { Redis } from "ioredis";
import { version } from "../installation.ts";
import type { Permissions, Role } from "../protocol/settings/role.ts";
import { counted } from "../protocol/text/amounts.ts";
import { type Offer, offerSchema, PREFIX, readWire } from "./wire.ts";

const ROSTER = `${PREFIX}:workers`;
const offerKey = (id: string): string => `${PREFIX}:offer:${id}`;

/** From the narrowest to the widest. */
export const CEILINGS: readonly Permissions[] = ["read-only", "edit", "sandbox", "auto", "bypass"];

/** An offer lapses after its lease, so a worker repeats it. */
export async function announce(redis: Redis, offer: Offer): Promise<void> {
  await redis.set(offerKey(offer.id), JSON.stringify(offer), "PX", offer.leaseMs);
  await redis.sadd(ROSTER, offer.id);
}

export async function withdraw(redis: Redis, { id }: Offer): Promise<void> {
  await redis.del(offerKey(id));
}

/** The workers that are there now, by name. */
export async function readRoster(redis: Redis): Promise<Offer[]> {
  const ids = await redis.smembers(ROSTER);
  const texts = ids.length > 0 ? await redis.mget(ids.map(offerKey)) : [];
  const gone = ids.filter((_, n) => texts[n] === null);
  if (gone.length > 0) await redis.srem(ROSTER, gone);
  return texts.flatMap((text) => readWire(offerSchema, text) ?? []).sort((a, b) => a.name.localeCompare(b.name));
}

/** Why a worker cannot take a turn in this role or, without one, a check. It reads on from the worker's name. */
export function unfitness(offer: Offer, role?: Pick<Role, "provider" | "permissions">): string | undefined {
  if (offer.version !== version) return `runs rounds ${offer.version}, and this is ${version}`;
  if (!role) return undefined;
  if (!offer.providers[role.provider]) return `does not offer ${role.provider}`;
  if (CEILINGS.indexOf(role.permissions) <= CEILINGS.indexOf(offer.ceiling)) return undefined;
  return `allows at most ${offer.ceiling}, and the role needs --permissions ${role.permissions}`;
}

export const describeOffer = ({ name, providers, concurrency, ceiling }: Offer): string =>
  `${name} offers ${Object.keys(providers).join(", ")}: ${counted(concurrency, "turn")} at a time, with permissions up to ${ceiling}.`;
