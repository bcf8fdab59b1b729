import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { put } from "../../providers/stage.ts";
import { project } from "../../support/project.ts";

/** A program that only says its version, as another release of a CLI would. */
const OLD_CLI = '#!/bin/sh\ntouch "$HOME/ran"\necho 0.1.2\n';

test("each provider of the team is reported, and an agent's own key counts as its login", async () => {
  const p = await project({
    clis: ["claude"],
    loggedIn: false,
    env: { WORK_KEY: "abc-123-def-456", CODEX_API_KEY: "abc-123-def-789" },
    config: { providers: { codex: { path: "./tools/codex" } } },
    agents: {
      alice: { env: { ANTHROPIC_API_KEY: `\${WORK_KEY}` } },
      bob: {},
      carol: { provider: "codex" },
      dave: { provider: "gemini", permissions: "sandbox" },
      erin: { provider: "copilot", status: "benched" },
    },
  });
  put(p.at("tools/codex"), OLD_CLI);
  const { exitCode, stdout } = await p.start(["doctor", "--json"], { cwd: p.at("tools") });
  const lines = JSON.parse(stdout).findings.map(({ verdict, subject, text }) => `${verdict} ${subject}: ${text}`);

  expect(exitCode).toBe(1);
  expect(lines.slice(-6)).toEqual(
    [
      /^ok claude \(alice\): [\d.]+ \(the tested version\), logged in, an API key pays/,
      /^fault claude \(bob\): Claude Code is not logged in/,
      /^note codex: 0\.1\.2 \(rounds was tested with [\d.]+\)/,
      /^note codex: .*runs any command inside its own sandbox/,
      /^fault gemini: `gemini` was not found.*npm install -g @google\/gemini-cli/,
      /^fault dave: provider gemini has no `permissions: sandbox`/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
});

test("the program that an unconfirmed workspace names is not run", async () => {
  const p = await project({
    config: { providers: { codex: { path: "./codex" } } },
    agents: { alice: { provider: "codex" } },
  });
  put(p.at("codex"), OLD_CLI);
  rmSync(join(p.workspace, ".local"), { recursive: true });

  expect(await p.ok("doctor")).toMatch(/note +codex +not checked until/);
  expect(existsSync(join(p.home, "ran"))).toBe(false);
});

test("a fault keeps its lines", async () => {
  const p = await project({ git: true });
  p.write(".git/config", "[broken\n");
  expect((await p.rounds("doctor")).stdout).toMatch(/^fault +git +.*failed\.\n +bad config/m);
});

test("before there is a workspace, it still checks the agent CLI", async () => {
  const p = await project({ init: false, clis: [] });
  const { exitCode, stdout } = await p.rounds("doctor");
  expect([exitCode, stdout]).toEqual([1, expect.stringMatching(/note +workspace.*fault +claude.*npm install/s)]);
});
