import { describeCheck, describeExtraRuns, describeFlag, describeRun } from "../../../core/proof/describe.ts";
import type { Evidence } from "../../../core/proof/evidence.ts";
import { acceptedChanges, concernsIn, flagsOf } from "../../../core/proof/proof.ts";
import { plainText } from "../../../core/protocol/text/plain-text.ts";
import { CheckOutput, Section } from "../parts/blocks.tsx";
import { Time } from "../parts/time.tsx";

const NAMES_SHOWN = 20;

/** How a task was proved. Its verdicts are listed with its gates. */
export function EvidenceSection({ evidence }: { evidence: Evidence }) {
  const { checks, waivers, testsChanged, alreadyFailing } = evidence;
  const notes = [
    ...acceptedChanges(evidence).map((change) => `Accepted in review: ${describeFlag(change, NAMES_SHOWN)}`),
    testsChanged && `Why tests were changed: ${testsChanged}`,
    alreadyFailing && `Why nothing was changed: ${alreadyFailing}`,
    ...waivers.map(({ gate, reason }) => reason && `Why ${gate} was waived: ${reason}`),
  ].filter((note) => !!note);
  const warnings = [
    ...flagsOf(evidence).map((flag) => describeFlag(flag, NAMES_SHOWN)),
    ...concernsIn(evidence).map(({ by, concerns }) => `${by} has concerns: ${concerns}`),
  ];
  if (checks.length + notes.length + warnings.length === 0) return null;
  return (
    <Section title="Evidence">
      {warnings.map((text) => (
        <p key={text} class="notable">
          {plainText(text)}
        </p>
      ))}
      {notes.map((text) => (
        <p key={text}>{plainText(text ?? "")}</p>
      ))}
      <CheckRuns checks={checks} />
    </Section>
  );
}

export const CheckRuns = ({ checks }: Pick<Evidence, "checks">) => (
  <>
    {checks.map((check, n) => (
      <details key={n} class="fold">
        <summary>
          {plainText(describeCheck(check))} <Time at={check.startedAt} />
        </summary>
        <p class="muted">{plainText([describeRun(check), ...describeExtraRuns(check)].join(" "))}</p>
        <CheckOutput text={check.output || "It printed nothing."} />
      </details>
    ))}
  </>
);
