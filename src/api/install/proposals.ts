import { readFileSync } from "node:fs";
import { stringify } from "yaml";
import { entriesOf } from "../../core/protocol/loose/entries.ts";
import { written } from "../../core/protocol/loose/written.ts";
import { type Config, configSchema } from "../../core/protocol/settings/config.ts";
import { readConfig } from "../../core/protocol/settings/read-config.ts";
import { settingsLines } from "../../core/protocol/settings/read-settings.ts";
import { vocabulary } from "../../core/protocol/text/words.ts";
import { replaceFile } from "../../system/files/files.ts";
import type { ProjectFacts } from "./inspect-project.ts";

export type Proposed = Partial<Pick<Config, "checks" | "setup" | "copy" | "allow" | "uses" | "goal_gates">>;

export interface ProposalOutcome {
  enabled: Proposed;
  /** Written to the config as comments. */
  suggested: Proposed;
}

const HEADING = "## Found in this project by `rounds init`.";
const LEFT_AS_COMMENTS = new RegExp(`\\r?\\n${HEADING}\\r?\\n(# .*\\r?\\n)*$`);

export const settingsText = (settings: Proposed): string => stringify(settings, { lineWidth: 0 });

/** What the project suggests for the keys that the config's text does not set yet. */
export const proposedFor = (configText: string, { checks, setup, copy, allow, uses }: ProjectFacts): Proposed =>
  notSetIn(configText, { checks, setup, copy, allow, uses });

/** Adds those of the settings that the config does not have yet. */
export function addSettings(configFile: string, settings: Proposed): void {
  const text = readFileSync(configFile, "utf8");
  const added = notSetIn(text, settings);
  if (Object.keys(added).length > 0)
    replaceFile(configFile, `${text.replace(LEFT_AS_COMMENTS, "")}\n${settingsText(added)}`);
}

/** Puts the project's suggestions to the user in one question. If they decline, they are written as comments. */
export async function propose(
  configFile: string,
  setup: ProjectFacts,
  accepts: (question: string) => Promise<boolean>,
): Promise<ProposalOutcome> {
  const text = readFileSync(configFile, "utf8");
  const proposed = proposedFor(text, setup);
  if (Object.keys(proposed).length === 0) return { enabled: {}, suggested: {} };
  const lines = (prefix: string): string => settingsText(proposed).replaceAll(/^(?=.)/gm, prefix);
  if (await accepts(`Found in this project:\n${lines("  ")}Use these settings?`)) {
    addSettings(configFile, proposed);
    return { enabled: proposed, suggested: {} };
  }
  if (!text.includes(HEADING)) replaceFile(configFile, `${text}\n${HEADING}\n${lines("# ")}`);
  return { enabled: {}, suggested: proposed };
}

/** The file is read as every command reads it, so a key counts in any spelling. Empty values are left out. */
function notSetIn(text: string, settings: Proposed): Proposed {
  readConfig(text);
  const known = vocabulary(Object.keys(configSchema.shape));
  const set = entriesOf(written(settingsLines(text), 1), known).map(({ key }) => known(key));
  const entries = Object.entries(settings).filter(([key]) => !set.includes(key));
  return Object.fromEntries(entries.filter(([, value]) => Object.keys(value ?? {}).length > 0));
}
