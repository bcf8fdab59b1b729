import { describeEnd, type RunEnd } from "../api/run/last-run.ts";
import type { Advice, WayOut } from "../core/protocol/advice.ts";
import { goalName, SHARED_GOAL } from "../core/schedule/place.ts";
import { mergeLabel, OPTION_LABELS, TRUST_LABEL } from "./controls.ts";

/** A failure's text for the page, which names the page's controls where `message` names commands and flags. */
export const failureText = (message: string, advice?: Advice): string =>
  advice ? `${advice.fault}\n${describeWayOut(advice.wayOut)}` : message;

/** How a run ended, worded to follow "the run". */
export const endText = (end: RunEnd): string =>
  describeEnd({ ...end, reason: end.reason && failureText(end.reason, end.advice) });

function describeWayOut(way: WayOut): string {
  switch (way.kind) {
    case "start-again":
      return way.option
        ? `Then start the run again. Or tick “${OPTION_LABELS[way.option]}” in the Run dialog, and press Start.`
        : "Then start the run again.";
    case "trust":
      return `To confirm them, tick “${TRUST_LABEL}” in the Run dialog, and press Start.`;
    case "join-or-stop":
      return "To join that run, close this dialog and press Give a goal. To start your own, press Stop first.";
    case "wait-or-stop":
      return "Land when that turn has ended, or press Stop first.";
    case "move-files":
      return "Move or rename them, and press Land again.";
    case "commit-changes":
      return `Commit them and press Land again.${way.stash ? ` Or set them aside, and run git stash pop after landing:\n  ${way.stash}` : ""}`;
    case "resolve-conflict":
      return `${offerRevision(way)}To resolve it yourself${way.hasStaged ? ", commit what you have staged, then" : ""}: git merge ${way.goal}`;
    case "fix-merge":
      // The page has no control that skips the checks.
      return `${offerRevision(way)}To merge it as it is, in a terminal: rounds land ${goalName(way.goal)} --skip-checks`;
  }
}

/** Tasks without a goal cannot be revised together. */
const offerRevision = ({ goal, target }: { goal: string; target: string }): string =>
  goal === SHARED_GOAL ? "" : `To have an agent fix it, tick “${mergeLabel(target)}” and press Revise.\n`;
