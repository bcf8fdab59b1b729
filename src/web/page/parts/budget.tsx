import { formatUsd } from "../../../core/protocol/text/amounts.ts";
import { useStatus } from "../status.ts";
import { Field } from "./form.tsx";

/** The cap for a run that a form starts. It offers the last run's again, so that a cap is never lifted unnoticed. */
export function BudgetField() {
  const { configured, lastRun } = useStatus();
  return (
    <Field label="Budget in dollars">
      <input
        name="budget"
        type="number"
        min="0.01"
        step="0.01"
        defaultValue={lastRun?.budget?.toString()}
        placeholder={String(configured.limits.usd ?? `${configured.defaultUsd} with an API key`)}
      />
    </Field>
  );
}

/** For a form that joins the live run if there is one, and otherwise starts its own. */
export function RunBudget() {
  const { run } = useStatus();
  if (!run?.pid) return <BudgetField />;
  const cap = run.limits?.usd;
  return (
    <span class="muted small">
      It joins the live run, {cap ? `under its cap of ${formatUsd(cap)}` : "which has no cap in dollars"}.
    </span>
  );
}
