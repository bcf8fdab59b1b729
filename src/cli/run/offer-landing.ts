import { type Destination, land, planLanding } from "../../api/land/land.ts";
import type { Summary } from "../../api/run/summary.ts";
import { goalName } from "../../core/schedule/place.ts";
import type { Workspace } from "../../store/workspace.ts";
import { showLanded, showPlan } from "../commands/land.ts";
import { confirm } from "../prompt.ts";
import { print } from "../terminal.ts";

const MERGE: Destination = { kind: "merge" };

/** Asks whether to merge what a run has just finished. The default is no, as a stray Enter may be buffered. */
export async function offerLanding(workspace: Workspace, { reports, branches, goal, done }: Summary): Promise<void> {
  const names = [...reports.flatMap(({ where }) => (where.kind === "branch" ? [where.branch] : [])), ...branches].map(
    goalName,
  );
  const name = goal ? names.find((name) => name === goal) : names.length === 1 ? names[0] : undefined;
  const plan = name && done.length > 0 ? await planLanding(workspace, name) : undefined;
  if (!plan) return;
  const afterReport = reports.length === 1 && reports[0]?.id === name && reports[0]?.status === "done";
  print(["", ...showPlan(plan, MERGE, { afterReport })]);
  if (await confirm("Land it now?")) print(showLanded(plan, MERGE, await land(workspace, plan, MERGE, print)));
  else print(`It stays on its branch. Land it later with: rounds land ${name}`);
}
