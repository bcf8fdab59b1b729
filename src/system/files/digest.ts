import { hash } from "node:crypto";

export const DIGEST_LENGTH = 16;

/** A hash for detecting accidental changes. It does not protect against forgery. */
export const digest = (content: string | Uint8Array): string => hash("sha1", content).slice(0, DIGEST_LENGTH);

/** A digest that ignores line endings. */
export const textDigest = (bytes: Buffer): string =>
  digest(bytes.includes("\r") ? Buffer.from(bytes.toString("latin1").replaceAll("\r\n", "\n"), "latin1") : bytes);
