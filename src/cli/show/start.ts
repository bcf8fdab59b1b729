import { dirname } from "node:path";
import { FROM_ELSEWHERE } from "../../api/run/consent.ts";
import type { StartPlan } from "../../api/start/plan-start.ts";
import { describeUnreadable, type StartChoices, startRows } from "../../api/start/wording.ts";
import { type Lines, toned } from "../../api/text/lines.ts";
import { oneLine } from "../../core/protocol/text/plain-text.ts";
import { table } from "./table.ts";

/** The start screen. */
export function showStart(plan: StartPlan, choices: StartChoices): Lines {
  const cells = startRows(plan, choices, "--take-changes").flatMap(({ label, lines }) =>
    lines.map((line, n) => [n === 0 ? label : "", line]),
  );
  return [
    toned("strong", `Start in ${dirname(plan.root)}`),
    ...table(cells, "  "),
    ...plan.unreadable.map((file) => toned("notable", describeUnreadable(file))),
    plan.powers.length > 0 && toned("notable", FROM_ELSEWHERE),
    ...plan.powers.map((power) => `  ${oneLine(power)}`),
  ];
}
