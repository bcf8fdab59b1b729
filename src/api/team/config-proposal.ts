import { Failure } from "../../core/protocol/failure.ts";
import { type ConfigChanges, flattened, pathOfKey, withChanges } from "../../core/protocol/settings/config-changes.ts";
import { readConfig } from "../../core/protocol/settings/read-config.ts";
import { cite } from "../../core/protocol/text/plain-text.ts";
import { CONFIG, type Workspace } from "../../store/workspace.ts";
import { readText } from "../../system/files/files.ts";

/** Tries the changes on a copy of the config, and returns each value as the bot will read it. */
export function checkedChanges(workspace: Workspace, given: ConfigChanges): ConfigChanges {
  const entries = Object.entries(flattened(given)).map(([key, value]) => [key.trim().toLowerCase(), value] as const);
  const changes = Object.fromEntries(entries);
  const config = tryOn(readText(workspace.path(CONFIG)) ?? "", changes);
  return Object.fromEntries(
    entries.map(([key, value]) => {
      const read = pathOfKey(key).reduce<unknown>((at, part) => (at as ConfigChanges | undefined)?.[part], config);
      if (read === undefined || value === null)
        throw new Failure(`Nothing was posted. ${cite(key)} is not a setting, or has no value.`);
      // A length of time is read as milliseconds, and written with its unit.
      return [key, key.endsWith("timeout") ? value : read];
    }),
  );
}

function tryOn(text: string, changes: ConfigChanges): unknown {
  try {
    return readConfig(withChanges(text, changes));
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    // Drop the line number, which refers to a copy that was never written.
    throw new Failure(`Nothing was posted. ${error.message.replace(/^([^:]*):\d+:/, "In $1,")}`);
  }
}
