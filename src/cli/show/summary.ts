import { describeLanding } from "../../api/run/land-verified.ts";
import { runAgain } from "../../api/run/left-waiting.ts";
import type { Summary } from "../../api/run/summary.ts";
import { type Line, type Lines, toned } from "../../api/text/lines.ts";
import { counted, formatSpend } from "../../core/protocol/text/amounts.ts";
import { oneLine } from "../../core/protocol/text/plain-text.ts";
import type { Ending } from "../../engine/engine.ts";
import { byUrgency, showLeftOver, showNeeds } from "./needs.ts";
import { phaseText } from "./phase.ts";
import { showBranches, showHead, showReport } from "./report.ts";

export function showSummary(ending: Ending, summary: Summary): Lines {
  const { rounds, done, open, spend, subscription, withConcerns, reports, needs, branches, inPlace } = summary;
  const { pressing, leftOver } = byUrgency(needs, open === 0);
  const worked = rounds > 0 || spend.turns > 0 || done.length > 0;
  const ids = done.length > 0 && done.length <= 12 ? ` (${done.join(", ")})` : "";
  const spent = spend.turns > 0 ? `, ${formatSpend(spend, subscription)}` : "";
  return [
    worked && "",
    verdict(ending, summary, worked),
    worked &&
      `${counted(done.length, "task")} done${ids}, ${open} open. ${counted(rounds, "round")}, ${counted(spend.turns, "turn")}${spent}.`,
    ...summary.cancelled.map(({ id, by }) =>
      toned("notable", `${by} cancelled your task ${id}. See why with: rounds inbox`),
    ),
    ...showNeeds(pressing),
    ...reports.flatMap((report) => [
      "",
      ...(reports.length === 1 && report.status === "done"
        ? showReport({ ...report, needs: [] })
        : showHead({ ...report, next: report.status === "done" ? report.next : [] })),
    ]),
    ...withConcerns.flatMap(({ id, concerns, proof }) => [
      proof && proof !== "verified" && toned("notable", `${id} is ${proof}. See why with: rounds report ${id}`),
      concerns && toned("notable", `${id} is done with concerns: ${oneLine(concerns, 400)}`),
    ]),
    inPlace && "The work is in the project's folder. Nothing was committed.",
    ...showBranches(branches),
    ...showLeftOver(leftOver),
    ...(summary.landings ?? []).map((landing) =>
      toned(landing.kind === "landed" ? "good" : "notable", describeLanding(landing)),
    ),
    summary.landings?.length === 0 && toned("notable", "Nothing was landed: the run finished no goal."),
  ];
}

function verdict(
  ending: Ending,
  { at, goal, isolate, cancelled, reports }: Summary,
  worked: boolean,
): Line | undefined {
  const again = runAgain({ task: goal, isolate });
  switch (ending.kind) {
    case "finished":
      if (cancelled.length > 0)
        return toned("notable", "Nothing is left to do, but not all that you asked for was done.");
      return worked || reports.length > 0
        ? toned("good", "Finished.")
        : 'Nothing to do. Give the team a goal with: rounds run "your goal"';
    case "as-asked":
      return toned("strong", `Stopped as asked. Next is ${phaseText(at)}.`);
    case "waiting":
      return toned("notable", `Waiting for you: no agent can go on. When you have acted, go on with: ${again}`);
    case "limit":
      return toned("notable", `Stopped: ${ending.reason}. A new run has new limits: ${again}`);
    case "interrupted":
      return toned("notable", `Interrupted. Nothing is lost. Go on with: ${again}`);
    case "failed":
      return undefined;
  }
}
