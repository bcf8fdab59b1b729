import { hash } from "node:crypto";

export const DIGEST_LENGTH = 16;

/** Tells accidental changes apart. It is no defence against someone who means to forge. */
export const digest = (content: string | Uint8Array): string => hash("sha1", content).slice(0, DIGEST_LENGTH);

/** The same for a text whatever git has done to its line ends. */
export const textDigest = (bytes: Buffer): string =>
  digest(bytes.includes("\r") ? Buffer.from(bytes.toString("latin1").replaceAll("\r\n", "\n"), "latin1") : bytes);
