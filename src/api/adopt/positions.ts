import { Failure } from "../../core/protocol/failure.ts";
import { isRecord } from "../../core/protocol/loose/data.ts";
import { cleanLineEnds } from "../../core/protocol/text/plain-text.ts";
import type { Workspace } from "../../store/workspace.ts";
import { listFolder, readText } from "../../system/files/files.ts";

const FOLDER = "chatrooms/.read-status";

/** Room to the name of the last file that was read there. */
export type Position = Map<string, string>;

/** Read positions, keyed by file name without `.json`. A damaged file is ignored, unless it is the bot's. */
export function readPositions(workspace: Workspace, note: (text: string) => void): Map<string, Position> {
  const positions = new Map<string, Position>();
  for (const { name } of listFolder(workspace.path(FOLDER))) {
    if (!name.endsWith(".json")) continue;
    const position = parsed(readText(workspace.path(FOLDER, name)) ?? "");
    if (position) positions.set(name.slice(0, -".json".length), position);
    else if (name !== "bot.json") note(`${FOLDER}/${name} could not be read, so all of that agent's mail is unread.`);
    else {
      throw new Failure(
        `${FOLDER}/bot.json is not a JSON object, and it says which messages are on the board. Mend it, or delete it to go by the bot's replies, and run rounds init again.`,
      );
    }
  }
  return positions;
}

function parsed(text: string): Position | undefined {
  try {
    const data: unknown = JSON.parse(cleanLineEnds(text));
    if (!isRecord(data)) return undefined;
    return new Map(Object.entries(data).flatMap(([room, name]) => (typeof name === "string" ? [[room, name]] : [])));
  } catch {
    return undefined;
  }
}
