import type { AgentStatus, Status } from "../../api/queries/status.ts";
import type { Results } from "../../api/report/heads.ts";
import { describeEnd } from "../../api/run/last-run.ts";
import { limitsText } from "../../api/text/limits.ts";
import { type Lines, toned } from "../../api/text/lines.ts";
import { counted, formatCost, formatDuration, formatSpend } from "../../core/protocol/text/amounts.ts";
import { oneLine } from "../../core/protocol/text/plain-text.ts";
import { describeSubscription } from "../../core/protocol/text/subscription-text.ts";
import { byUrgency, showLeftOver, showNeeds } from "./needs.ts";
import { phaseText } from "./phase.ts";
import { showBranches, showHead } from "./report.ts";
import { table } from "./table.ts";

export function showStatus(status: Status & Results): Lines {
  const { needs, agents, tasks, unfolded, spend, run, subscription } = status;
  const counts = Object.entries(tasks).filter(([, number]) => number > 0);
  const isOver = counts.every(([name]) => name === "done" || name === "cancelled");
  const { pressing, leftOver } = byUrgency(needs, isOver);
  return [
    ...showNeeds(pressing),
    pressing.length > 0 && "",
    ...status.goals.flatMap((goal) => [...showHead(goal), ""]),
    ...showBranches(status.branches),
    toned("strong", `At ${phaseText(status)}. ${runText(status)}`),
    lastRunText(status),
    ...(run?.botBusy ?? []).map((label) => `  The bot is running ${label}.`),
    ...table(
      agents.map((agent) => agentRow(agent, subscription)),
      "  ",
    ),
    ...agents.map(({ name, next }) => next && toned("notable", `  ${name} is stuck. Next: ${next}`)),
    status.questions.length > 0 && "Open questions:",
    ...status.questions.map(({ from, to, subject }) => `  ${from} asks ${to.join(", ")}: ${oneLine(subject, 120)}`),
    `Tasks: ${counts.map(([name, number]) => `${number} ${name}`).join(", ") || "none"}.`,
    unfolded > 0 && `${counted(unfolded, "message")} to fold${run?.pid ? "" : ": rounds bot"}`,
    spend.total.turns > 0 &&
      `In all: ${counted(spend.total.turns, "turn")}, ${formatSpend(spend.total, subscription)}.`,
    ...status.subscriptions.flatMap((each) => describeSubscription(each, run ? "this run" : "the last run")),
    ...showLeftOver(leftOver),
  ];
}

export function showSpend({ agents, spend, subscription }: Status): Lines {
  const groups = {
    agent: agents.map((agent) => [agent.name, agent.spend] as const),
    ...(Object.keys(spend.byModel).length > 0 && { model: Object.entries(spend.byModel) }),
    task: Object.entries(spend.byTask),
    round: Object.entries(spend.byRound),
  };
  return Object.entries(groups).flatMap(([name, entries]) => [
    toned("strong", `By ${name}`),
    ...table(
      entries.map(([key, spent]) => [key, counted(spent.turns, "turn"), formatSpend(spent, subscription)]),
      "  ",
    ),
  ]);
}

function lastRunText({ run, lastRun, subscription }: Status): string | undefined {
  const end = lastRun?.end;
  if (!end || run?.pid || end.kind === "interrupted") return undefined;
  const facts = [
    `${formatDuration(Date.now() - end.at)} ago`,
    counted(end.spend.turns, "turn"),
    formatSpend(end.spend, subscription),
  ];
  return `The last run (${facts.join(", ")}) ${describeEnd(end)}`;
}

function runText({ run, lastRun }: Status): string {
  if (!run || (!run.pid && lastRun?.end?.kind === "failed")) return "No run is live.";
  const spent = `${counted(run.spend.turns, "turn")}, ${formatSpend(run.spend, run.subscription)}`;
  if (!run.pid) return `A run was interrupted after ${spent}. Go on with: rounds run`;
  return `A run is live (process ${run.pid}): ${spent}${run.limits ? `, of ${limitsText(run.limits)}` : ""}.`;
}

function agentRow(agent: AgentStatus, subscription?: boolean): string[] {
  const { name, provider, model, effort, state, task, lastActivity, spend, reason } = agent;
  return [
    name,
    [provider, model, effort].filter(Boolean).join(" "),
    state,
    task ?? "",
    lastActivity ? `${formatDuration(Date.now() - lastActivity)} ago` : "",
    spend.turns > 0 ? formatCost(spend, subscription) : "",
    reason,
  ];
}
