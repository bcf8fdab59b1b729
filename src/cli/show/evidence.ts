import { type Lines, toned } from "../../api/text/lines.ts";
import { describeCheck, describeExtraRuns, describeFlag, describeRun } from "../../core/proof/describe.ts";
import type { CheckRecord, Evidence, VerdictRecord } from "../../core/proof/evidence.ts";
import { acceptedChanges, flagsOf } from "../../core/proof/proof.ts";
import { formatTime } from "../../core/protocol/message/file-name.ts";
import { oneLine } from "../../core/protocol/text/plain-text.ts";
import { indented } from "./table.ts";

const NAMES_SHOWN = 20;
const OUTPUT_LINES = 8;

/** All that is on record of how a task was proved. */
export function showEvidence(evidence: Evidence): Lines {
  const { checks, verdicts, waivers, testsChanged, alreadyFailing } = evidence;
  const part = (title: string, texts: (string | undefined)[]): Lines =>
    texts.some(Boolean) ? ["", toned("strong", title), ...texts.map((text) => text && indented(text))] : [];
  return [
    ...part(
      "flags",
      flagsOf(evidence).map((flag) => describeFlag(flag, NAMES_SHOWN)),
    ),
    ...part(
      "accepted in review",
      acceptedChanges(evidence).map((change) => describeFlag(change, NAMES_SHOWN)),
    ),
    ...part("why tests were changed", [testsChanged]),
    ...part("why nothing was changed", [alreadyFailing]),
    ...checks.flatMap((check) => part(oneLine(describeCheck(check), 500), checkLines(check))),
    ...verdicts.flatMap((verdict) =>
      part(verdictTitle(verdict, evidence), [
        verdict.findings || " ",
        verdict.concerns && `Concerns: ${verdict.concerns}`,
      ]),
    ),
    ...waivers.flatMap(({ gate, at, reason }) => part(`${gate} was waived, ${formatTime(at)}`, [reason ?? " "])),
  ];
}

/** A failure's whole output is shown with why the task came back. */
const checkLines = (check: CheckRecord): string[] => [
  describeRun(check),
  ...describeExtraRuns(check),
  ...(check.outcome === "failed"
    ? []
    : check.output
        .split("\n")
        .filter(Boolean)
        .slice(-OUTPUT_LINES)
        .map((line) => `| ${line}`)),
];

const verdictTitle = ({ by, approved, report, at }: VerdictRecord, evidence: Evidence): string =>
  `${by} ${approved ? "approved" : "asked for changes"}${report === evidence.report ? "" : " (an earlier report)"}, ${formatTime(at)}`;
