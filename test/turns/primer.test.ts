import { join } from "node:path";
import { expect, test } from "vitest";
import { report } from "../engine/team.ts";
import { sandboxTest, serve } from "../system/sandbox/support.ts";
import { primerTests, runTasks } from "./primer.ts";

primerTests("standIn");

sandboxTest(
  "a socket that another program opens meanwhile costs no second primer, and is named to the sandbox",
  async () => {
    const script = async ({ task }, p) => {
      if (task === "T-001") await serve("", join(p.home, "browser.sock"));
      return report({ task });
    };
    const { requests } = await runTasks(5, script, { config: { sandbox: true } });
    expect(requests.filter(({ task }) => !task)).toHaveLength(1);
    if (process.platform === "linux")
      expect(requests.find(({ task }) => task === "T-002").args.join()).toContain("browser.sock");
  },
);

test("no request goes to a primer where the project's hooks speak at a session's start", async () => {
  const hooks = { SessionStart: [{ hooks: [{ type: "command", command: "true" }] }] };
  const files = { ".claude/settings.json": JSON.stringify({ hooks }) };
  const { requests } = await runTasks(4, ({ task }) => report({ task }), { files });
  expect(requests.map(({ task }) => task)).toEqual(["T-001", "T-002", "T-003", "T-004"]);
});
