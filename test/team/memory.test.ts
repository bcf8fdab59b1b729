import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { project, REPORT, script } from "../support/project.ts";

test("what the user and the agents keep reaches later briefings, until it is forgotten", async () => {
  const keep = 'rounds send --type memory --subject "Port 8080" --set topic=decisions';
  const p = await project({ agents: { alice: script(`${keep}; ${REPORT}`), bob: {} } });
  p.write("system-agents/memory/MEMORY.md", "Never push.\n");
  expect(await p.ok("memory", "add", "Use pnpm")).toBe("Kept as M-001, under preferences.");
  await p.ok("run", "Serve it", "--to", "alice");

  expect(await p.ok("brief", "--as", "bob")).toMatch(
    /From the user.*Use pnpm\n> Never push.\nFrom agents.*alice\): Port 8080/s,
  );
  expect(await p.json("memory")).toMatchObject({
    entries: [{ from: "user" }, { from: "alice" }],
    notes: "Never push.",
  });
  expect(await p.ok("memory", "show", "m2")).toBe("# Port 8080");

  await p.ok("memory", "forget", "M-001");
  expect(await p.ok("brief", "--as", "bob")).not.toContain("pnpm");
  expect(existsSync(p.at("system-agents/memory/preferences/M-001-use-pnpm.md"))).toBe(false);
  expect(p.read("system-agents/memory/MEMORY.md")).toMatch(/Never push.*Port 8080/s);
});
