import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Ajv } from "ajv";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { readConfig } from "../../../../src/core/protocol/settings/read-config.ts";
import { SCHEMAS } from "../../../../src/plugins/schemas.ts";
import { project } from "../../../support/project.ts";

const ajv = new Ajv({ allowUnionTypes: true });
const faults = (schema, text) => (ajv.validate(schema, parse(text)) ? [] : ajv.errors);

test.each([
  "",
  "limits: {turn_timeout: 30m, silence_timeout: 1h 30m, tokens: 20M, budget_usd: $5}",
  "checks: {test: true}\ngates: check:test\nisolate: yes\nsetup:",
  "providers:\n  codex:\n  claude: {args: --verbose, env: {PORT: 8080}}",
])("the config's schema takes what rounds takes: %j", (text) => {
  readConfig(text);
  expect(faults(SCHEMAS.config, text)).toEqual([]);
});

test.each([
  "paralel: 2",
  "limits: {turn_timeout: 30}",
  "parallel: 0",
  "parallel: many",
  "checks: [a]",
  "isolate: maybe",
])("and flags what rounds refuses: %j", (text) => {
  expect(() => readConfig(text)).toThrow();
  expect(faults(SCHEMAS.config, text)).not.toEqual([]);
});

test("a workflow's schema flags a missing and an unknown key", () => {
  expect(faults(SCHEMAS.workflow, "stages: [{id: a, title: A, role: b}]")).toEqual([]);
  expect(faults(SCHEMAS.workflow, "stages: [{id: a, title: A}]")).not.toEqual([]);
  expect(faults(SCHEMAS.workflow, "stages: [{id: a, title: A, role: b, afer: c}]")).not.toEqual([]);
});

test("every settings file of a workspace names a schema that is there and takes it, with its examples turned on", async () => {
  const p = await project();
  await p.ok("plugin", "add", "discord-huddle");
  const files = readdirSync(p.workspace, { recursive: true }).filter((file) => /^(bot|plugins)\/.*\.yaml$/.test(file));
  expect(files).toContain("bot/config.yaml");
  for (const file of files) {
    const text = readFileSync(join(p.workspace, file), "utf8");
    const named = /^# yaml-language-server: \$schema=(.*)\n/.exec(text)?.[1];
    expect(named, file).toBeDefined();
    const schema = JSON.parse(readFileSync(join(p.workspace, dirname(file), named), "utf8"));
    const turnedOn = file.endsWith("config.yaml") ? text.replaceAll(/^# (?= *\w+:)/gm, "") : text;
    expect(faults(schema, turnedOn), file).toEqual([]);
  }
});
