import { describeFlag } from "./describe.ts";
import type { CheckRecord, Evidence } from "./evidence.ts";
import { unexplainedChanges } from "./proof.ts";

/** Why the checks send a task back, in words for its author. */
export interface Rejection {
  check: string;
  cause: string;
  evidence: string;
}

export interface Demands {
  /** The checks that the task exists to make pass, so that an earlier failure needs a reason. */
  mustPass: string[];
  /** The checks that may not fail if the task changed nothing, unless its report says why. */
  needReason: string[];
  /** The user's own report needs no reason for changed tests. They are flagged all the same. */
  byUser: boolean;
}

const NAMES_SHOWN = 20;

/** Why a task goes back, given its checks' records. Nothing if it goes on. */
export function rejectionOf(evidence: Evidence, { mustPass, needReason, byUser }: Demands): Rejection | undefined {
  const excused = evidence.changed || !!evidence.alreadyFailing;
  for (const record of evidence.checks) {
    const { name: check, outcome } = record;
    if (outcome === "failed") return { check, cause: `check:${check} failed`, evidence: failureText(record) };
    // This cannot excuse a test that an earlier stage added: the goal's own check compares with the code before all
    // stages.
    if (outcome === "still-failing" && mustPass.includes(check) && !evidence.alreadyFailing) {
      const wayOut = "Make it pass. If what still fails is no part of this goal, say why in `already_failing`.";
      return { check, cause: `check:${check} failed`, evidence: `${wayOut}\n\n${failureText(record)}` };
    }
    if (outcome === "still-failing" && !excused && needReason.includes(check)) {
      const wayOut = "Make it pass. If it is right to change nothing, report again and say why in `already_failing`.";
      return {
        check,
        cause: `it changed nothing, and check:${check} fails`,
        evidence: `${wayOut}\n\n${failureText(record)}`,
      };
    }
  }
  const changes = byUser ? [] : unexplainedChanges(evidence);
  const [first] = changes;
  if (!first) return undefined;
  const lines = [
    ...changes.map((change) => `- ${describeFlag(change, NAMES_SHOWN)}`),
    "",
    "Do one of these:",
    "- Put the tests and the way they are run back as they were, and make the code pass them.",
    "- If the task calls for this change, report again and say why in `tests_changed`. The user will read it.",
    "- If the task cannot be done without weakening a test, set it to blocked and say so. That is a good answer.",
  ];
  const cause = `it changed what check:${first.check} demands, and its report does not say why`;
  return { check: first.check, cause, evidence: lines.join("\n") };
}

function failureText({ command, output, failures, baseline, outcome }: CheckRecord): string {
  const { first = [], total = 0 } = failures ?? {};
  const heading = outcome === "failed" && baseline?.failed !== 0 ? "New failures" : "Failing";
  const more = total > first.length ? [`(${total - first.length} more)`] : [];
  const named = total > 0 ? [`${heading}:`, ...first.map((name) => `- ${name}`), ...more, ""] : [];
  return [...named, `$ ${command}`, output].join("\n");
}
