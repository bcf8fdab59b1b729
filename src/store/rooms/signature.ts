import { createHmac, randomBytes } from "node:crypto";
import { join } from "node:path";
import type { Message } from "../../core/protocol/message/message.ts";
import { writeMessage } from "../../core/protocol/message/write-message.ts";
import { createFile, readText } from "../../system/files/files.ts";
import { userConfigFolder } from "../../system/files/folders.ts";

/** The signature covers the file's name too, so a signed message cannot be replayed by copying it. */
export function sign(file: string, message: Message): Message {
  if (readText(keyPath()) === undefined)
    createFile(keyPath(), randomBytes(32).toString("hex"), { mode: 0o600, sync: true });
  return { ...message, signature: signatureOf(file, message) };
}

export const isSigned = (file: string, message: Message): boolean =>
  message.signature !== undefined && message.signature === signatureOf(file, message);

const keyPath = (): string => join(userConfigFolder(), "key");

function signatureOf(file: string, message: Message): string | undefined {
  const key = readText(keyPath());
  const text = writeMessage({ ...message, signature: undefined });
  return key && `h${createHmac("sha256", key).update(`${file}\n${text}`).digest("hex").slice(0, 32)}`;
}
