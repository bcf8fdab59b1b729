import { expect, test } from "vitest";
import { covers } from "../../../src/providers/claude/rules.ts";
import { report, team } from "../../engine/team.ts";
import { script } from "../../support/project.ts";
import { endTurn, shell } from "../../support/scripted-model.ts";

const LINE = `node -e 'fs.writeFileSync("made.txt", "")'`;
const CONFIG = "system-agents/bot/config.yaml";

test("the line that a denial is shown with grants it, and wakes the task at no attempt", async () => {
  const p = await team({
    agents: { alice: { permissions: "edit" } },
    tasks: ["alice", "alice"],
    model(asked, p) {
      if (asked.task === "T-002" || p.has("made.txt")) return report(asked);
      return asked.step === 0 ? shell(LINE) : endTurn();
    },
  });
  const output = await p.ok("run", "--rounds", "1");
  const [{ kind, commands }] = (await p.json("status")).needs;
  expect(kind).toBe("denied");
  expect(output).toContain(`To grant it: ${commands[0]}`);

  const before = p.read(CONFIG);
  expect((await p.exec("sh", ["-c", commands[0]])).exitCode).toBe(0);
  expect(p.read(CONFIG).startsWith(before)).toBe(true);
  expect((await p.json("status")).needs).toEqual([]);
  await p.ok("run");
  expect((await p.tasks()).map(({ status, attempts }) => attempts ?? status)).toEqual(["done", "done"]);
});

test("a rule goes to one agent, once, and only if its provider can take it", async () => {
  const p = await team({ agents: { alice: {}, bob: { permissions: "read-only" } }, tasks: [] });
  await p.ok("allow", "bash(make *)", "--agent", "Alice");
  expect(await p.ok("allow", "Bash(make *)", "--agent", "alice")).toContain("already allows");
  expect(p.read("system-agents/agents/alice/role.md")).toMatch(/^---\nallow:.*Bash\(make \*\).*---\n\nYou are alice/s);
  expect((await p.rounds("allow", "Edit", "--agent", "bob")).stderr).toContain("Nothing was changed");
  expect(p.read("system-agents/agents/bob/role.md")).not.toContain("allow");
});

test("what is no rule is refused with the way to write it, and no turn can allow anything", async () => {
  const p = await team({ agents: { alice: script("rounds allow Bash 2> said") } });
  const before = p.read(CONFIG);
  expect(await p.rounds("allow", "npm", "test")).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("rounds allow 'Bash(npm test)'"),
  });
  for (const rule of ["", "Bash(", "Bash()"]) expect((await p.rounds("allow", rule)).exitCode).toBe(2);
  await p.rounds("run", "--rounds", "1");
  expect(p.read("said")).toContain("Only the user can");
  expect(p.read(CONFIG)).toBe(before);
});

test.each([
  ["Bash", "Bash(a && b)", true],
  ["Bash(npm test *)", "Bash(npm test)", true],
  ["Bash(npm:*)", "Bash(npm run e2e)", true],
  ["Bash(npm *)", "Bash(npmx)", false],
  ["Bash(npm *)", "Bash(npm test && curl x)", false],
  ["Edit(//opt/**)", "Edit(//opt/a/b.txt)", true],
  ["Read(//opt/**)", "Edit(//opt/a)", false],
  ["mcp__db", "mcp__db__query", true],
])("%s covers %s: %s", (rule, narrow, expected) => expect(covers(rule, narrow)).toBe(expected));
