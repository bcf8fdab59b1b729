import { ABILITIES, DEFAULT_PROVIDER } from "../../core/protocol/settings/abilities.ts";
import { DEFAULT_BUDGET_USD } from "../../core/protocol/settings/config.ts";
import type { ProviderName } from "../../core/protocol/settings/role.ts";
import { counted, formatUsd } from "../../core/protocol/text/amounts.ts";
import { describeUnavailable } from "../../system/sandbox/support.ts";
import { shortPath } from "../install/report.ts";
import { someFiles } from "../run/consent.ts";
import { limitsText } from "../text/limits.ts";
import type { TeamChoice } from "./apply-start.ts";
import type { StartPlan } from "./plan-start.ts";

export interface StartChoices {
  team: TeamChoice;
  changes: "take" | "leave";
}

const ONE_AT_A_TIME = "An agent takes one task at a time. For a second engineer: rounds agent clone engineer NAME";

/** The start screen in words, for the terminal and the page alike. `takeFlag` is the flag that takes changes along. */
export function startRows(
  plan: StartPlan,
  choices: StartChoices,
  takeFlag?: string,
): { label: string; lines: string[] }[] {
  const { config, proposed, place, planFile } = plan;
  const isolated = place.kind === "branch";
  const rows: [label: string, ...lines: (string | false | undefined)[]][] = [
    ["Plan", planFile && `${planFile.name} has ${counted(planFile.items, "open item")}, and each becomes a task`],
    ["Workspace", plan.newWorkspace && workspaceText(plan)],
    ["Git", plan.gitStep && `${plan.gitStep === "init" ? "git init, and an" : "An"} empty first commit`],
    ["Team", teamText(plan, choices.team), plan.team.kind === "new" && plan.parallel > 1 && ONE_AT_A_TIME],
    ["Work", placeText(plan)],
    [
      "Uncommitted",
      plan.changes.length > 0 && changesText(plan, choices.changes, takeFlag),
      plan.goalFile && `The goal is read from ${plan.goalFile} either way`,
    ],
    ["Setup", (isolated || !!proposed.setup) && config.setup],
    [
      "Copied",
      (isolated || !!proposed.copy) && config.copy.length > 0 && `${config.copy.join(", ")} (agents can read these)`,
    ],
    ["Checks", ...checkLines(plan)],
    ["Allowed", proposed.allow && `${proposed.allow.join(", ")} (from .claude/settings.json)`],
    ["Uses", proposed.uses && `${proposed.uses.join(", ")} (the project's own; MCP servers run outside the sandbox)`],
    ["Sandbox", ...sandboxLines(plan)],
    ["Limits", limitsLine(plan)],
  ];
  return rows
    .map(([label, ...lines]) => ({ label, lines: lines.filter((line) => typeof line === "string") }))
    .filter(({ lines }) => lines.length > 0);
}

export const describeUnreadable = (file: string): string => `${file} could not be read, so nothing was taken from it.`;

const workspaceText = ({ root, ignoreFiles }: StartPlan): string =>
  `${shortPath(root)}/ is created, with skills in .claude/skills that git ignores${ignoreFiles.length > 0 ? `. It is added to ${ignoreFiles.join(" and ")}` : ""}`;

function teamText({ team }: StartPlan, choice: TeamChoice): string {
  switch (team.kind) {
    case "new":
      return choice === "recruiter"
        ? "The recruiter proposes one, for you to approve"
        : `engineer does the work, and reviewer must approve it (both on ${team.provider})`;
    case "workflow":
      return `The agents of the workflow ${team.name}`;
    case "existing":
      return team.agents.map(({ name, provider }) => `${name} (${provider})`).join(", ") || "Nobody is active";
  }
}

function placeText({ place, team }: StartPlan): string {
  const unless = team.kind === "workflow" ? ", unless the workflow chooses otherwise" : "";
  if (place.kind === "branch")
    return `On a new branch${place.from ? ` from ${place.from}` : ""}${unless}. Your files change only when you land it`;
  return `In the project's folder${unless}${place.inGit ? "" : ". Without git there is no diff and no undo"}`;
}

const changesText = ({ changes }: StartPlan, choice: StartChoices["changes"], takeFlag?: string): string =>
  choice === "take"
    ? `Taken along: ${someFiles(changes)}`
    : `Left behind: ${someFiles(changes)}${takeFlag ? ` (${takeFlag} takes them along)` : ""}`;

function checkLines({ config, sandbox }: StartPlan): string[] {
  const lines = Object.entries(config.checks).map(([name, line]) => `${name}: ${line}`);
  if (lines.length > 0) return lines;
  const later = config.unset.checks && sandbox.kind === "works";
  return [
    later ? "None found yet. The tests that the work brings are found and run" : "None, so the work stays unverified",
  ];
}

function sandboxLines(plan: StartPlan): string[] {
  const { sandbox } = plan;
  const without = "Setup and checks run with your rights, and agents may run only the project's own tools";
  if (sandbox.kind === "off") return [`Off. ${without}`];
  if (sandbox.kind === "unavailable") return [describeUnavailable(sandbox), without];
  const lacking = providersOf(plan).filter((provider) => !ABILITIES[provider].sandbox);
  return [
    "On. Commands write only to the work folder, and reach only package registries",
    ...(lacking.length > 0 ? [`That holds for setup and checks, but not for agents on ${lacking.join(", ")}`] : []),
  ];
}

function limitsLine(plan: StartPlan): string {
  const capped = !plan.limits.usd && providersOf(plan).some((provider) => ABILITIES[provider].reportsDollars);
  return `${limitsText(plan.limits)}${capped ? `, and ${formatUsd(DEFAULT_BUDGET_USD)} if an API key pays` : ""}`;
}

function providersOf({ team }: StartPlan): ProviderName[] {
  if (team.kind === "existing") return [...new Set(team.agents.map(({ provider }) => provider))];
  return [team.kind === "new" ? team.provider : DEFAULT_PROVIDER];
}
