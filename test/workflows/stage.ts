import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setRoleValue } from "../../src/core/protocol/settings/edit-settings.ts";
import { project } from "../support/project.ts";
import { puppet } from "../support/puppet.ts";
import { actor } from "./actor.ts";

const PACKAGE = join(import.meta.dirname, "../..");

/** A project in which every preset is the scripted agent of `actor.ts`, following `play`. */
export async function staged(play, options = {}) {
  const p = await project({ git: true, ...options });
  const { act, turns } = actor(play);
  const program = join(p.folder, "actor");
  writeFileSync(program, await puppet(act), { mode: 0o755 });
  const command = `exec "${program}"`;
  const presets = readdirSync(join(PACKAGE, "agents/_presets")).map((name) => `_presets/${name}`);
  for (const file of [...presets, "recruiter/role.md"]) {
    const settings = Object.entries({ provider: "command", command, permissions: undefined });
    p.write(
      `system-agents/agents/${file}`,
      settings.reduce(
        (text, [key, value]) => setRoleValue(text, key, value),
        readFileSync(join(PACKAGE, "agents", file), "utf8"),
      ),
    );
  }
  return {
    ...p,
    turns: () => turns,
    /** Each turn as `<agent>: <title>`, with temps under their role's name. */
    story: () => turns.map(({ agent, title }) => `${agent.replace(/-t\d+$/, "")}: ${title}`),
    briefings: (title, part = "work") =>
      turns.filter((turn) => turn.title.startsWith(title) && turn.part === part).map(({ briefing }) => briefing),
    /** Starts a workflow with no team, and approves the agents that it lacks. */
    async begin(workflow, goal, ...more) {
      const asked = await p.rounds("run", goal, "--workflow", workflow, ...more);
      if (asked.exitCode !== 3) throw new Error(asked.all);
      await p.ok("approve", "R-001");
      return asked.stdout;
    },
  };
}

export const REJECT_ONCE = (changes) => [{ changes }, {}];
export const verdict = (passed, findings = "") => ({ result: { passed, findings } });
