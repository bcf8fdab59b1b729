import { readFileSync } from "node:fs";
import { stringify } from "yaml";
import { entriesOf } from "../../core/protocol/loose/entries.ts";
import { written } from "../../core/protocol/loose/written.ts";
import type { Config } from "../../core/protocol/settings/config.ts";
import { configSchema } from "../../core/protocol/settings/config.ts";
import { readConfig } from "../../core/protocol/settings/read-config.ts";
import { settingsLines } from "../../core/protocol/settings/read-settings.ts";
import { vocabulary } from "../../core/protocol/text/words.ts";
import { replaceFile } from "../../system/files/files.ts";
import type { ProjectSetup } from "./project-setup.ts";

export interface Proposal {
  question: string;
  settings: Partial<Pick<Config, "checks" | "gates" | "allow" | "uses">>;
}

export interface ProposalOutcome {
  enabled: Proposal["settings"];
  /** Written to the config as comments. */
  suggested: Proposal["settings"];
}

const HEADING = "## Found in this project by `rounds init`.";
const LEFT_AS_COMMENTS = new RegExp(`\\r?\\n${HEADING}\\r?\\n(# .*\\r?\\n)*$`);

/** Puts to the user what the project suggests for the keys that the config does not set yet. */
export async function propose(
  configFile: string,
  setup: ProjectSetup,
  accepts: (proposal: Proposal) => Promise<boolean>,
): Promise<ProposalOutcome> {
  const before = readFileSync(configFile, "utf8");
  let text = before;
  const accepted: Proposal[] = [];
  const declined: Proposal[] = [];
  for (const proposal of proposalsFor(setup, keysSetIn(text))) {
    ((await accepts(proposal)) ? accepted : declined).push(proposal);
  }
  const enabled = merged(accepted);
  // A key that is there twice would make the file invalid once its comment mark is removed.
  const suggested = Object.fromEntries(Object.entries(merged(declined)).filter(([key]) => !(key in enabled)));
  if (accepted.length > 0) text = `${text.replace(LEFT_AS_COMMENTS, "")}\n${stringify(enabled)}`;
  if (Object.keys(suggested).length > 0 && !text.includes(HEADING)) {
    text += `\n${HEADING}\n${stringify(suggested, { lineWidth: 0 }).replaceAll(/^(?=.)/gm, "# ")}`;
  }
  if (text !== before) replaceFile(configFile, text);
  return { enabled, suggested };
}

/** The file is read as every command reads it, so a key counts in any spelling. */
function keysSetIn(text: string): string[] {
  readConfig(text);
  const known = vocabulary(Object.keys(configSchema.shape));
  return entriesOf(written(settingsLines(text), 1), known).flatMap(({ key }) => known(key) ?? []);
}

function proposalsFor({ test, commands, allow, uses }: ProjectSetup, set: string[]): Proposal[] {
  const proposals: Proposal[] = [];
  if (test && !set.includes("checks")) {
    proposals.push({
      question: `Count a task as done only when \`${test}\` passes?`,
      settings: { checks: { test }, ...(set.includes("gates") ? {} : { gates: ["check:test"] }) },
    });
  }
  if (commands.length > 0 && !set.includes("allow")) {
    // Agents run part of a suite too, so a rule covers the command with any arguments.
    const starts = commands.map((command) => command.replace(" ./...", ""));
    proposals.push({
      question: `Let agents run ${starts.join(", ")}?`,
      settings: { allow: starts.map((start) => `Bash(${start} *)`) },
    });
  }
  const carried = Object.entries({ allow, uses }).filter(([key, list]) => list.length > 0 && !set.includes(key));
  if (carried.length > 0) {
    proposals.push({
      question: `Give agents this project's Claude Code set-up (${carried.flatMap(([, list]) => list).join(", ")})?`,
      settings: Object.fromEntries(carried),
    });
  }
  return proposals;
}

function merged(proposals: Proposal[]): Proposal["settings"] {
  const allow = [...new Set(proposals.flatMap(({ settings }) => settings.allow ?? []))];
  return Object.assign({}, ...proposals.map(({ settings }) => settings), allow.length > 0 ? { allow } : {});
}
