import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import type { Workspace } from "../../store/workspace.ts";
import { type Detected, detectProject } from "../../system/detect/detect.ts";
import { listFolder, readBytes } from "../../system/files/files.ts";
import { readManifest } from "./manifest.ts";

export interface ProjectFacts extends Detected {
  /** From its Claude Code set-up. */
  allow: string[];
  uses: string[];
}

const serversSchema = z.object({ mcpServers: z.optional(z.record(z.string(), z.unknown())) });
const settingsSchema = z.object({ permissions: z.optional(z.object({ allow: z.optional(z.array(z.string())) })) });

/** What the project already says about how it is set up and checked, and what Claude Code may do in it. Runs nothing. */
export async function inspectProject({ project, root }: Workspace): Promise<ProjectFacts> {
  const detected = await detectProject(project);
  const json = <T>(path: string, schema: z.ZodMiniType<T>): T | undefined => {
    try {
      return schema.parse(JSON.parse(new TextDecoder().decode(readBytes(join(project, path))) || "{}"));
    } catch {
      detected.unreadable.push(path);
      return undefined;
    }
  };
  const ours = readManifest(root).skills;
  const skills = listFolder(join(project, ".claude/skills")).map(({ name }) => `.claude/skills/${name}/SKILL.md`);
  const servers = Object.keys(json(".mcp.json", serversSchema)?.mcpServers ?? {});
  return {
    ...detected,
    // Not settings.local.json: its rules are one person's and may hold tokens, and the config is committed.
    allow: json(".claude/settings.json", settingsSchema)?.permissions?.allow ?? [],
    uses: [
      ...(skills.some((path) => !ours[path] && existsSync(join(project, path))) ? ["skills"] : []),
      ...servers.filter((name) => name !== "rounds").map((name) => `mcp:${name}`),
    ],
  };
}
