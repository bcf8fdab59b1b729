import { readFileSync } from "node:fs";
import { isIP } from "node:net";
import type { RedisOptions } from "ioredis";
import { EXIT, Failure } from "../core/protocol/failure.ts";
import { keepSecret } from "../system/secrets/redact.ts";

/** Where a Redis is. Only `shown` may be printed. */
export interface Address {
  shown: string;
  options: RedisOptions;
}

const MASK = "***";
const TLS_FILES = ["ca", "cert", "key"];

/** Errors never repeat the URL, since in a malformed one the password could be anywhere. */
export function readAddress(text: string): Address {
  const url = URL.parse(text.trim());
  if (!url?.hostname || !["redis:", "rediss:"].includes(url.protocol) || url.hash || !/^\/?\d*$/.test(url.pathname))
    throw notAnAddress();
  // `redis://secret@host` has a password and no user, as it has for redis-cli.
  const written = url.password ? [url.username, url.password] : ["", url.username];
  const [username, password] = written.map(decoded);
  for (const secret of [written[1], password]) if (secret) keepSecret(secret);
  const host = url.hostname.replace(/^\[|\]$/g, "");
  return {
    shown: `${url.protocol}//${password ? `${written[0]}:${MASK}@` : ""}${url.host}${url.pathname}`,
    options: {
      host,
      port: Number(url.port || 6379),
      db: Number(url.pathname.slice(1)),
      username,
      password,
      tls: tlsOf(url, host),
    },
  };
}

/** A text without the credentials of any URL in it. */
export const maskUrls = (text: string): string => text.replace(/\b(https?:\/\/)[^\s/]+@/g, `$1${MASK}@`);

function tlsOf({ protocol, searchParams }: URL, host: string): RedisOptions["tls"] {
  const named = [...searchParams];
  if (named.some(([name]) => !TLS_FILES.includes(name))) throw notAnAddress();
  if (protocol === "rediss:")
    return { servername: isIP(host) ? undefined : host, ...Object.fromEntries(named.map(tlsFile)) };
  if (named.length === 0) return undefined;
  throw new Failure("--queue names a certificate, but redis:// has no TLS. Write rediss:// instead.", EXIT.usage);
}

function tlsFile([name, path]: [string, string]): [string, Buffer] {
  try {
    return [name, readFileSync(path)];
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new Failure(`--queue: the file after ${name}= cannot be read (${code}). Give a PEM file's path.`, EXIT.usage);
  }
}

function decoded(text: string): string | undefined {
  try {
    return decodeURIComponent(text) || undefined;
  } catch {
    throw notAnAddress();
  }
}

const notAnAddress = (): Failure =>
  new Failure(
    "--queue is not a Redis URL. Write redis://[user:password@]host[:port][/database], or rediss:// for TLS, with ?ca=FILE, cert= and key= if need be. In a password, write / as %2F, ? as %3F, # as %23 and % as %25.",
    EXIT.usage,
  );
