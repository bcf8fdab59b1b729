import { join } from "node:path";
import { emptyState } from "../../board/state.ts";
import { runCheck, Stopped } from "../../engine/gates/check.ts";
import { readyWorktree, SetupFailed } from "../../engine/sites/worktree.ts";
import type { CheckOrder, CheckResult } from "../wire.ts";
import type { Line } from "./line.ts";
import type { Shop } from "./shop.ts";
import { withStandIn } from "./stand-in.ts";

export async function takeCheck(shop: Shop, order: CheckOrder, { id, signal }: Line): Promise<CheckResult> {
  if (signal.aborted) return { verdict: "stopped" };
  const { check, commit, base } = order;
  const repo = await shop.clone.fetch(id, order);
  const standIn = { ...order, home: join(shop.folder, "checks"), state: emptyState(), repo, emit() {} };
  const result = await withStandIn(standIn, async (context): Promise<CheckResult> => {
    const open = async () => ({ cwd: await readyWorktree(context, { name: "_checks", from: commit }, signal), base });
    const { verdict, output } = await runCheck(context, check, { tree: commit, open }, { signal });
    return { verdict: verdict === "cached" ? "passed" : verdict, output };
  }).catch((error): CheckResult => {
    if (error instanceof SetupFailed) return { verdict: "setup-failed", output: error.output };
    if (error instanceof Stopped) return { verdict: "stopped" };
    throw error;
  });
  shop.say(`check ${check}: ${result.verdict}`);
  return result;
}
