import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setRoleValue } from "../../src/core/protocol/settings/edit-settings.ts";
import { project } from "../support/project.ts";

const PACKAGE = join(import.meta.dirname, "../..");
const ACTOR = join(import.meta.dirname, "actor.js");

/** A project in which every preset is the scripted agent of `actor.js`, following `play`. */
export async function staged(play, options = {}) {
  const p = await project({ git: true, ...options });
  const [playFile, log] = [join(p.folder, "play.json"), join(p.folder, "turns.jsonl")];
  writeFileSync(playFile, JSON.stringify(play));
  const command = [process.execPath, ACTOR, playFile, log].map((word) => `"${word}"`).join(" ");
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
  const turns = () => (existsSync(log) ? readFileSync(log, "utf8").trim().split("\n").map(JSON.parse) : []);
  return {
    ...p,
    turns,
    /** Each turn as `<agent>: <title>`, with temps under their role's name. */
    story: () => turns().map(({ agent, title }) => `${agent.replace(/-t\d+$/, "")}: ${title}`),
    briefings: (title, part = "work") =>
      turns()
        .filter((turn) => turn.title.startsWith(title) && turn.part === part)
        .map(({ briefing }) => briefing),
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
