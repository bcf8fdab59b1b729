import { expect, test } from "vitest";
import { choicesFor, modelName, variantOf } from "../../src/core/protocol/settings/model-choice.ts";
import { readRole } from "../../src/core/protocol/settings/read-role.ts";

const role = (header) => readRole(`---\n${header}\n---\n`, "alice");

test.each([
  ["fallback: sonnet", [{ model: "sonnet" }]],
  ["fallback: sonnet, Codex", [{ model: "sonnet" }, { provider: "codex" }]],
  [
    "fallback: [ollama/qwen3:8b, {provider: codex, effort: high}]",
    [{ model: "ollama/qwen3:8b" }, { provider: "codex", effort: "high" }],
  ],
  [
    "fallback:\n  - provider: codex\n    model: gpt-5.4\n  - model: haiku",
    [{ provider: "codex", model: "gpt-5.4" }, { model: "haiku" }],
  ],
  ["fallback:\n  provider: codex\n  model: gpt-5.4", [{ provider: "codex", model: "gpt-5.4" }]],
  ["fallback: {provider: codex, paid: yes}", [{ provider: "codex", paid: true }]],
  ["fallback:", []],
])("%j", (header, fallback) => expect(role(header).fallback).toEqual(fallback));

test.each([
  ["fallback:\n  - modle: opus", /role.md:3: .*modle.*"model"/],
  ["escalate:\n  - provider: codx", /role.md:3: .*codx.*"codex"/],
  ["fallback: [manual]", /"manual" runs no model/],
  ["fallback: [acp]", /needs the agent's command/],
  ["fallback:\n  - command: goose acp", /add "provider: acp"/],
  ["escalate: [Opus 5]", /"Opus 5" is not an entry/],
])("%j is refused", (header, fault) => expect(() => role(header)).toThrow(fault));

test("what was written for one CLI reaches only its own models", () => {
  const alice = role("model: haiku\neffort: low\nargs: [--verbose]\nallow: [Bash(make)]\nfallback: [opus, codex]");
  const fallback = (index) => variantOf(alice, { list: "fallback", index });
  expect(fallback(0)).toMatchObject({
    provider: "claude",
    model: "opus",
    effort: "low",
    args: ["--verbose"],
    allow: ["Bash(make)"],
  });
  expect(fallback(1)).toMatchObject({ provider: "codex", model: undefined, effort: undefined, args: [], allow: [] });
});

test.each([
  [0, ["claude (haiku)", "codex (default model)"]],
  [1, ["claude (sonnet)", "claude (opus)", "codex (default model)"]],
  [2, ["claude (opus)", "codex (default model)"]],
  [9, ["claude (opus)", "codex (default model)"]],
])("after %d failed attempts a task runs on the first free of %j", (attempts, names) => {
  const alice = role("model: haiku\nescalate: [sonnet, opus]\nfallback: [codex]");
  expect(choicesFor(alice, attempts).map(modelName)).toEqual(names);
});

test.each([
  ["env: {PORT: 3000}", "claude"],
  [`env: {ANTHROPIC_API_KEY: "\${WORK}"}`, "claude with WORK"],
  ["env: {ANTHROPIC_BASE_URL: 'https://me:secret@gateway.example/v1'}", "claude with gateway.example"],
  ["provider: acp\ncommand: A=1 /opt/bin/opencode acp --pure", "opencode acp"],
])("%j draws on the account %j", (header, account) => expect(choicesFor(role(header), 0)[0].account).toBe(account));
