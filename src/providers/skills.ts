import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { readIfThere } from "./json.ts";
import type { Launch } from "./launch.ts";

export function ownSkillsFolder(launch: Launch): string {
  return join(launch.agentFolder, ".claude", "skills");
}

export function ownSkillsOf(launch: Launch): string[] {
  return skillsIn(ownSkillsFolder(launch));
}

/** The skills in a folder that a model may call by itself. */
export function skillsIn(folder: string): string[] {
  return (existsSync(folder) ? readdirSync(folder) : []).filter((name) => {
    const text = readIfThere(join(folder, name, "SKILL.md"));
    return text !== "" && !/^disable-model-invocation:\s*["']?true/m.test(text);
  });
}
