import { existsSync } from "node:fs";
import type { APIAttachment, APIMessage } from "discord-api-types/v10";
import { Failure } from "../../core/protocol/failure.ts";
import { oneLine } from "../../core/protocol/text/plain-text.ts";
import { replaceFile } from "../../system/files/files.ts";
import type { Huddle } from "./huddle.ts";
import { retried } from "./retry.ts";

/** After this many failed syncs the message is mirrored without the file, so that it does not block later ones. */
const MOST_SYNCS = 3;

/** `paths` are relative to the room. `missing` has a line for each file that stays in Discord. */
export async function fetchAttachments(
  huddle: Huddle,
  { attachments }: APIMessage,
  stem: string,
): Promise<{ paths: string[]; missing: string[] }> {
  const paths: string[] = [];
  const missing: string[] = [];
  for (const attachment of attachments) {
    // Prefix the id, so that no file gets a name that tools interpret, such as CLAUDE.md or .gitattributes.
    const name = `${attachment.id}-${attachment.filename.slice(-50)}`.replaceAll(/[^\p{L}\p{N}._-]|\.$/gu, "_");
    const path = `attachments/${stem}/${name}`;
    const fault = await download(huddle, attachment, huddle.workspace.path("chatrooms", huddle.config.room, path));
    if (fault) missing.push(oneLine(`(${attachment.filename} was not copied: ${fault}. It is at ${attachment.url})`));
    else paths.push(path);
  }
  return { paths, missing };
}

/** Returns the reason if the file cannot be downloaded. */
async function download(huddle: Huddle, { id, url, size }: APIAttachment, file: string): Promise<string | undefined> {
  const { config, memory } = huddle;
  if (size > config.attachment_mb * 2 ** 20) return `it is larger than ${config.attachment_mb} MB`;
  if (existsSync(file)) return undefined;
  const syncs = memory.downloads?.[id] ?? 0;
  if (syncs >= MOST_SYNCS) return "its download kept failing";
  // Count the try first, because a download that outlasts the hook's timeout is killed.
  memory.downloads = { ...memory.downloads, [id]: syncs + 1 };
  huddle.save();
  try {
    const fault = await retried(async () => {
      const response = await fetch(url, { signal: AbortSignal.timeout(30_000) });
      if (response.status >= 500 || response.status === 429) throw new Error(`status ${response.status}`);
      if (!response.ok) return `Discord answered ${response.status}`;
      replaceFile(file, new Uint8Array(await response.arrayBuffer()));
      return undefined;
    });
    delete memory.downloads[id];
    return fault;
  } catch (error) {
    throw new Failure(
      `An attachment could not be downloaded (${(error as Error).message}). The next sync tries again.`,
    );
  }
}
