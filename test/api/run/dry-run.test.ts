import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { put } from "../../providers/stage.ts";
import { project, REPORT, script } from "../../support/project.ts";

const reference = (name) => `\${${name}}`;

/** Stands where a CLI would, and keeps what it was started with. */
const RECORDER = '#!/bin/sh\nprintf "%s\\0" "$PWD" "$PIN" "$GREETING" "$@" > "$HOME/started"\n';

test("the command that a dry run prints is exact, holds no secret, and nothing is written", async () => {
  const p = await project({
    env: { MY_PIN: "z9z9" },
    config: { providers: { codex: { path: "./codex", args: ["--oss"], env: { GREETING: "it's $HOME" } } } },
    agents: { alice: { provider: "codex", args: ["$(touch x) *"], env: { PIN: reference("MY_PIN") } } },
  });
  put(p.at("codex"), RECORDER);
  put(join(p.home, ".config/rounds/config.yaml"), "agents:\n  alice: {args: [--mine]}\n");
  await p.ok("task", "add", "Greet", "--assignee", "alice");
  const journal = p.read("system-agents/bot/journal.jsonl");

  const [{ command }] = (await p.json("run", "--dry-run")).turns;
  expect(await p.ok("run", "--dry-run")).not.toContain("z9z9");
  expect(p.read("system-agents/bot/journal.jsonl")).toBe(journal);
  expect(existsSync(join(p.home, "started"))).toBe(false);

  await p.exec("sh", ["-c", command], { cwd: p.home });
  const started = p.read("../home/started").split("\0");
  expect(started.slice(0, 4)).toEqual([p.path, "z9z9", "it's $HOME", "exec"]);
  expect(started.slice(-5)).toEqual(["--oss", "$(touch x) *", "--mine", "-", ""]);

  const plain = await p.start(["run", "--dry-run"], { env: { ROUNDS_NO_EXTRAS: "1" } });
  expect(plain.stdout).toContain(" exec --json");
  expect(plain.stdout).not.toMatch(/--oss|--mine|GREETING|PIN/);
});

test("an isolated turn is shown in the folder that it then runs in", async () => {
  const p = await project({ git: true, agents: { alice: script(`pwd > "$HOME/where"; ${REPORT}`) } });
  await p.ok("task", "add", "Greet", "--assignee", "alice");
  const shown = await p.ok("run", "--dry-run", "--isolate");
  await p.ok("run", "--isolate");
  expect(shown).toContain(`cd ${p.read("../home/where").trim()} && `);
});

test.each([
  [{ provider: "codex", permissions: "auto" }, "codex has no `permissions: auto`"],
  [{ provider: "copilot", args: ["--yolo"] }, "agents/alice/role.md: --yolo would override"],
  [{ provider: "gemini" }, ".gemini/settings.json turns hooks off"],
  [script("true", { env: { MY_TOKEN: reference("UNSET") } }), "UNSET, which is not set"],
])("%j is refused in a dry run, and by a run before any turn", async (alice, reason) => {
  const p = await project({
    agents: { alice },
    files: { ".gemini/settings.json": '{"hooksConfig":{"enabled":false}}' },
  });
  await p.ok("task", "add", "Greet", "--assignee", "alice");
  expect(await p.ok("run", "--dry-run")).toContain(reason);

  expect(await p.rounds("run")).toMatchObject({ exitCode: 1, all: expect.stringContaining(reason) });
  expect(p.events("turn-started")).toEqual([]);
  expect(await p.tasks()).toMatchObject([{ status: "pending" }]);
});
