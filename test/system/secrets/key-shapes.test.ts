import { generateKeyPairSync } from "node:crypto";
import { expect, test } from "vitest";
import { keysIn } from "../../../src/system/secrets/key-shapes.ts";

const RANDOM = "q8Zr2LmX9vKd4TnB7wYc1HsJ6pGf3RaU5eNo";
const PEM = generateKeyPairSync("ec", { namedCurve: "P-256" }).privateKey.export({ type: "sec1", format: "pem" });
const jwt = (claims) => `eyJhbGciOiJIUzI1NiJ9.${Buffer.from(JSON.stringify(claims)).toString("base64url")}.${RANDOM}`;

test.each([
  ["a vendor's key", "src/a.js", `const key = "ghp_${RANDOM}"`],
  ["a vendor's key in a test", "test/a.js", `ghp_${RANDOM}`],
  ["a key for Stripe's test mode", "src/a.js", `sk_test_${RANDOM}`],
  ["a key below an allowed line", "src/a.js", `// gitleaks:allow\nghp_${RANDOM}`],
  ["a private key", "deploy/key.pem", PEM],
  ["a private key in JSON", "account.json", JSON.stringify(PEM)],
  ["a signed token", "README.md", jwt({ role: "service" })],
])("%s is found", (_, path, text) => expect(keysIn(path, text)).toHaveLength(1));

test.each([
  ["a key that says so", "README.md", `ghp_EXAMPLE${RANDOM} sk-ant-test-${RANDOM}`],
  ["filler", "README.md", `ghp_${"x".repeat(36)} xoxb-1234567890-${RANDOM}`],
  ["a token with made-up claims", "README.md", jwt({ email: "ada@example.com" })],
  ["a private key that is cut short", "README.md", PEM.slice(0, 60)],
  ["a private key among fixtures", "fixtures/key.pem", PEM],
  ["a token in a test", "src/auth.test.ts", jwt({ role: "service" })],
  ["a key that is marked as public", "src/a.js", `key: "AIza${RANDOM.slice(1)}", // gitleaks:allow`],
])("%s is let through", (_, path, text) => expect(keysIn(path, text)).toEqual([]));
