import { join } from "node:path";
import { expect } from "vitest";
import { report } from "../engine/team.ts";
import { shell } from "../support/scripted-model.ts";
import { sandboxTest, serve } from "../system/sandbox/support.ts";
import { primerTests, runTasks } from "./primer.ts";

primerTests("model");

sandboxTest("a socket that another program opens meanwhile costs no second primer, and is still hidden", async () => {
  const script = async ({ task, step }, p) => {
    const socket = join(p.home, "browser.sock");
    if (task === "T-001") await serve("", socket);
    return task === "T-002" && step === 0 ? shell(`[ -S "${socket}" ] || echo hidden-$((1 + 1))`) : report({ task });
  };
  const { requests } = await runTasks(5, script, { cli: "model", config: { sandbox: true } });
  expect(requests.filter(({ task }) => !task)).toHaveLength(1);
  if (process.platform === "linux") expect(requests.some(({ raw }) => raw.includes("hidden-2"))).toBe(true);
});
