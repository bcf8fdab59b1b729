import { readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readConfig } from "../../../src/core/protocol/settings/read-config.ts";
import { powersOf } from "../../../src/engine/start/trust.ts";
import { report, team } from "../../engine/team.ts";
import { endTurn, shell } from "../../support/scripted-model.ts";
import { sandboxTest } from "./support.ts";

const env = { ROUNDS_SANDBOX: "on" };

test.runIf(process.platform === "linux")("without bubblewrap a run says so once, and the build tools run", async () => {
  const calls = [shell("npm --prefix . publish --dry-run"), shell("node -p 6*7")];
  const p = await team({
    env,
    tasks: ["alice", "alice"],
    model: (asked) => (asked.step === 0 ? calls : report(asked)),
  });
  const bin = join(p.home, "bin");
  for (const name of readdirSync("/usr/bin").filter((name) => /^(sh|bash|git|env|cat|ls|ps)$/.test(name)))
    symlinkSync(join("/usr/bin", name), join(bin, name));

  const { all, exitCode } = await p.start(["run"], { env: { PATH: bin } });

  expect([exitCode, all.match(/install bubblewrap socat/g)?.length]).toEqual([0, 1]);
  expect(p.model.requests[1].results).toEqual([expect.stringContaining("approval"), "42"]);
  // The refusal stopped neither task.
  expect((await p.json("status")).needs).toEqual([]);
});

sandboxTest("a task that is blocked by a refusal goes on once the offered line is run", async () => {
  const blocked = {
    type: "task-update",
    ref: "T-001",
    status: "blocked",
    subject: "No cache",
    body: "It is read-only",
  };
  const p = await team({
    env,
    config: "sandbox: true\n",
    model(asked) {
      if (asked.step === 0) return shell("mkdir -p ~/.cache/tool/v1 && touch made");
      return asked.results[0].includes("Read-only")
        ? endTurn({ summary: "stuck", messages: [blocked] })
        : report(asked);
    },
  });
  await p.rounds("run");
  const { commands } = (await p.json("status")).needs.find(({ kind }) => kind === "denied");
  expect(commands).toEqual(["rounds allow 'Folder(~/.cache/tool)'"]);

  await p.exec("sh", ["-c", commands[0]], { reject: true });
  await p.ok("run");

  expect(p.model.requests.at(-1).briefing).toMatch(/You may now use Folder.*granted: writing ~\/.cache\/tool/s);
  expect([(await p.tasks())[0].status, p.has("made")]).toEqual(["done", true]);
});

test("what a workspace opens in the sandbox is confirmed with its commands", () => {
  const powers = (text) => powersOf({ config: readConfig(text), agents: [] });
  expect(powers("sandbox: {domains: [a.test], outside: [setup]}")).toEqual([
    "sandbox.domains: a.test",
    "sandbox.outside: setup",
  ]);
  expect([powers("sandbox: false"), powers("")]).toEqual([["sandbox: off"], []]);
});
