import { plainText } from "../../../core/protocol/text/plain-text.ts";
import { describeUse, formatPercent, WINDOW_LABELS } from "../../../core/protocol/text/subscription-text.ts";
import { useStatus } from "../status.ts";
import { Gauge } from "./meter.tsx";

/** The used share of each subscription's five-hour and weekly limits. */
export function Subscriptions() {
  const { subscriptions, run } = useStatus();
  if (subscriptions.length === 0) return null;
  return (
    <div class="figures">
      {subscriptions.flatMap(({ account, windows }) =>
        windows.map((window) => (
          <div key={`${account} ${window.name}`} class="figure">
            <span class="label">
              {plainText(account)}, {WINDOW_LABELS[window.name]}
            </span>
            <strong>{window.current ? formatPercent(window.current.percent) : "Has reset"}</strong>
            <Gauge share={(window.current?.percent ?? 0) / 100} />
            <span class="muted">{describeUse(window, run ? "this run" : "the last run")}</span>
          </div>
        )),
      )}
    </div>
  );
}
