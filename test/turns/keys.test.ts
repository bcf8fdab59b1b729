// biome-ignore-all lint/suspicious/noTemplateCurlyInString: references, as the settings write them
import { chmodSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { team } from "../engine/team.ts";
import { REPORT, script } from "../support/project.ts";

const KEY = "paid-for-0123456789";
const alice = script(`echo work > work; ${REPORT}`);

test("a key that the settings refer to reaches no check, though its agent has had no turn", async () => {
  const p = await team({
    env: { OF_ROLE: `${KEY}a`, OF_CONFIG: `${KEY}b`, OF_USER: `${KEY}c` },
    agents: { alice, bob: { env: { ANTHROPIC_API_KEY: "${OF_ROLE}" } }, carol: { provider: "gemini" } },
    config: {
      checks: { test: 'env >> "$HOME/check"' },
      gates: ["check:test"],
      providers: { codex: { env: { OPENAI_API_KEY: "${OF_CONFIG}" } } },
    },
  });
  const folder = join(p.env.XDG_CONFIG_HOME ?? join(p.home, ".config"), "rounds");
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "config.yaml"), 'agents: {carol: {env: {GEMINI_API_KEY: "${OF_USER}"}}}');
  await p.ok("run");
  expect(readFileSync(join(p.home, "check"), "utf8").match(/^OF_.*/gm)).toBeNull();
});

test("a commit hook gets no provider's key, and what it prints is masked", async () => {
  const p = await team({
    git: true,
    env: { ANTHROPIC_API_KEY: KEY, DB_PASSWORD: "hunter2-hunter2" },
    agents: { alice },
    config: { limits: { attempts: 1 } },
  });
  p.write(".git/hooks/pre-commit", '#!/bin/sh\necho "key=[$ANTHROPIC_API_KEY] password=$DB_PASSWORD"; exit 1\n');
  chmodSync(p.at(".git/hooks/pre-commit"), 0o755);
  const { all } = await p.rounds("run", "--isolate");
  const journal = p.read("system-agents/bot/journal.jsonl");
  expect(`${journal}${all}`.match(/paid-for|hunter2/g)).toBeNull();
  expect(journal).toContain("key=[] password=[redacted]");
});
