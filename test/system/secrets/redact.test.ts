import { expect, test } from "vitest";
import { redact } from "../../../src/system/secrets/redact.ts";
import { useEnv } from "../../support/use-env.ts";

test.each([
  ["MY_API_KEY", "a$&b.c*d+1234", true],
  ["npm_token", "npm_0123456789", true],
  ["AWS_SECRET_ACCESS_KEY", "wJalr/K7MDENG+bPxRfiCY", true],
  ["UNRELATED", `sk-ant-api03-${"x".repeat(40)}`, true],
  ["UNRELATED", `ghp_${"x".repeat(36)}`, true],
  ["UNRELATED", "task-ant-farm-simulation-of-the-year", false],
  ["SSH_KEY", "/home/me/.ssh/id", false],
  ["POSTGRES_PASSWORD", "postgres", false],
  ["KEYBOARD_LAYOUT", "us-international", false],
  ["USE_TOKEN", "1", false],
])("%s=%s is masked: %s", (name, value, masked) => {
  useEnv({ [name]: value });
  expect(redact(`<${value}> ${value}`)).toBe(masked ? "<[redacted]> [redacted]" : `<${value}> ${value}`);
});
