import { NO_SPEND } from "../../../core/protocol/outcome.ts";
import type { Status } from "../../../core/protocol/task.ts";
import { counted, formatDuration } from "../../../core/protocol/text/amounts.ts";
import { STATUS_LABELS } from "../parts/labels.tsx";
import { Meter, mainMeasure } from "../parts/meter.tsx";
import { timeText, useNow } from "../parts/time.tsx";
import { link } from "../route.ts";
import type { Read } from "../server.ts";
import { needCount, useAmounts, useStatus } from "../status.ts";
import { needLabel } from "./need.tsx";

const OPEN: Status[] = ["in-review", "in-progress", "blocked", "pending"];

/** The three answers that the user came for: what needs them, what got done, and what it cost. */
export function Headline({ outcome }: { outcome: Read<"outcome"> }) {
  const status = useStatus();
  const { needs, waiting, tasks, run } = status;
  const count = needCount(status);
  const { cost } = useAmounts();
  const spend = run?.spend ?? outcome.run?.spend ?? NO_SPEND;
  const during = run ? " in this run" : outcome.run ? " in the last run" : "";
  const open = OPEN.reduce((sum, status) => sum + tasks[status], 0);
  const kinds = [...new Set([...waiting.map(() => "finished work"), ...needs.map(({ kind }) => needLabel(kind))])];
  return (
    <>
      <RunLine {...outcome} />
      <div class="figures">
        <div class={`figure ${count > 0 ? "calls" : ""}`}>
          <span class="label">Needs you</span>
          <strong>{count > 0 ? counted(count, "thing") : "Nothing"}</strong>
          <span class="muted kinds">{kinds.join(", ") || "The team is not waiting for you"}</span>
        </div>
        <a class="figure" href={link({ view: "board" })}>
          <span class="label">Done{during}</span>
          <strong>{counted(outcome.doneInRun, "task")}</strong>
          <span class="meter">
            <i class="is-done" style={{ flex: outcome.doneInRun }} hidden={outcome.doneInRun === 0} />
            {OPEN.filter((status) => tasks[status] > 0).map((status) => (
              <i
                key={status}
                class={`is-${status}`}
                style={{ flex: tasks[status] }}
                title={`${STATUS_LABELS[status]}: ${tasks[status]}`}
              />
            ))}
          </span>
          <span class="muted">
            {open} open{tasks.done > outcome.doneInRun && `, ${tasks.done} done in all`}
          </span>
        </a>
        <a class="figure" href={link({ view: "spend" })}>
          <span class="label">Spent{during}</span>
          <strong>{cost(spend)}</strong>
          <Meter spend={spend} measure={mainMeasure(spend)} />
        </a>
      </div>
    </>
  );
}

function RunLine({ run: past }: Read<"outcome">) {
  const { run, round, ending, lastRun } = useStatus();
  const now = useNow(!!run?.pid);
  const span = past && `${timeText(past.startedAt)} to ${timeText(past.endedAt ?? now)}`;
  const took = past && formatDuration((past.endedAt ?? now) - past.startedAt);
  const [text, aside] = run?.pid
    ? [`A run is live, in round ${round}.`, past && !past.endedAt && `Since ${timeText(past.startedAt)}, ${took}`]
    : ending
      ? [`The last run ${ending}`, past?.endedAt && `${span}, ${took}`]
      : [
          run ? "A run was interrupted. The next goes on from there." : "No run is live.",
          past?.endedAt && `The last one: ${span}, ${took}`,
        ];
  return (
    <div class="run-line">
      <h1 class={lastRun?.end?.kind === "failed" && !run?.pid ? "bad" : undefined}>{text}</h1>
      <span class="muted">{aside}</span>
    </div>
  );
}
