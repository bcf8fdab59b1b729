import { expect, test } from "vitest";
import { readRole } from "../../../../src/core/protocol/settings/read-role.ts";

const role = (header) => readRole(`---\n${header}\n---\n\nBuild it.\n`, "Bob");

test.each(["", "# Bob\n\n---\n\nBuilds."])("%j needs no front matter", (text) => {
  expect(readRole(text, "Bob")).toMatchObject({ name: "bob", provider: "claude", text });
});

test.each([
  ["name: Robert\ndescription: Builds: the API, see #4", { name: "bob", description: "Builds: the API, see #4" }],
  ["Reports-To: @Lead\r\nProvider: Codex # cheap", { reports_to: "lead", provider: "codex" }],
  ["\x1b[32mpermissions: read-only\x1b[0m", { permissions: "read-only" }],
  ["permissions: Read Only\nmodel: 4.10", { permissions: "read-only", model: "4.10" }],
  ["uses: Web, MCP: db\nargs: --tools a,b", { uses: ["web", "mcp:db"], args: ["--tools", "a,b"] }],
  ["tools: Read, Grep\ncolor: red\nhooks:\n  Stop:\n    - command: x", { status: "active" }],
  ["description: Use it so.\n  Context: a bug\n  user: help", { description: "Use it so. Context: a bug user: help" }],
])("%j", (header, fields) => {
  expect(role(header)).toMatchObject({ ...fields, text: "Build it." });
});

test.each([
  ["name: Bob\n\nprovider: claud", ':4: provider "claud" is not known. Did you mean "claude"?'],
  ["permission: read-only", ':2: "permission" is not a setting. Did you mean "permissions"?'],
  ["provider: command", ':2: provider "command" needs a shell line'],
])("%j is refused", (header, fault) => {
  expect(() => role(header)).toThrow(`agents/Bob/role.md${fault}`);
});

test("front matter that is not closed is refused", () => {
  expect(() => readRole("---\nprovider: codex\nBuild it.", "bob")).toThrow("not closed");
});

test.each(["# Bob\n\n---\n", "```markdown\n---\n", ""])("settings after %j are not taken for prose", (start) => {
  expect(() => readRole(`${start}permissions: read-only\n---\nBuild it.`, "bob")).toThrow("must come first");
});
