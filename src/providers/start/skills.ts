import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { readOrEmpty } from "../../system/files/files.ts";
import type { Launch } from "../launch.ts";

function ownSkillsFolder(launch: Launch): string {
  return join(launch.agentFolder, ".claude", "skills");
}

export function ownSkillsOf(launch: Launch): string[] {
  return skillsIn(ownSkillsFolder(launch));
}

/** The instructions, with a list of the agent's own skills for a CLI that would not find them. */
export function withSkills(launch: Launch): string {
  const lines = ownSkillsOf(launch).map((name) => {
    const path = join(ownSkillsFolder(launch), name, "SKILL.md");
    return `- ${path}: ${/^description:[ >|-]*\s*(.+)/m.exec(readOrEmpty(path))?.[1] ?? name}`;
  });
  if (lines.length === 0) return launch.instructions;
  return `${launch.instructions}\n\nYour skills. Read one when it fits your task:\n${lines.join("\n")}`;
}

/** The skills in a folder that a model may call by itself. */
export function skillsIn(folder: string): string[] {
  return (existsSync(folder) ? readdirSync(folder) : []).filter((name) => {
    const text = readOrEmpty(join(folder, name, "SKILL.md"));
    return text !== "" && !/^disable-model-invocation:\s*["']?true/m.test(text);
  });
}
