import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { shellWords } from "../../core/protocol/text/shell-words.ts";
import { claudeFolder } from "../../system/files/folders.ts";
import { userServers } from "../access/uses.ts";
import type { Launch } from "../launch.ts";
import type { Command, Mode } from "../provider.ts";
import type { Extras } from "../start/extras.ts";
import { mcpServer } from "../start/mcp-server.ts";
import { withoutFileMentions } from "../start/plain-prompt.ts";
import { ownSkillsOf, skillsIn } from "../start/skills.ts";
import { type Access, accessOf, MODES } from "./access.ts";

/** Saves the request that would only say goodbye. A refused `end_turn` does not fire it. */
const STOP_AFTER_END_TURN = { PostToolUse: answer("mcp__rounds__end_turn", { continue: false }) };

/** No allow rule names all servers. The user's deny and ask rules outrank this answer. */
const ALLOW_ALL_MCP = {
  PreToolUse: answer("^mcp__", { hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "allow" } }),
};

const HEADLESS_ENV = {
  // A background task that finished would start a second, unasked turn.
  CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: "1",
  CLAUDE_CODE_DISABLE_AUTO_MEMORY: "1",
  // The default of ten takes three minutes. The engine backs off instead.
  CLAUDE_CODE_MAX_RETRIES: "2",
};

export function claudeCommand(launch: Launch, mode: Mode, extras: Extras): Command {
  const { role, resume } = launch;
  const session = resume && !resume.fork ? resume.id : randomUUID();
  const instructions = join(launch.scratch, "instructions.md");
  const ownSkills = ownSkillsOf(launch).length > 0;
  const access = accessOf(launch);
  const args = [
    ...(resume ? ["--resume", resume.id] : []),
    ...(resume?.fork ? ["--fork-session"] : []),
    ...(session === resume?.id ? [] : ["--session-id", session]),
    // With the snapshot on, a resumed session would keep its first role and its first turn's tools.
    ...["--append-system-prompt-file", instructions, "--system-prompt-snapshot", "off"],
    ...["--permission-mode", MODES[launch.permissions]],
    ...["--mcp-config", JSON.stringify({ mcpServers: { rounds: { ...mcpServer(launch), alwaysLoad: true } } })],
    ...(ownSkills ? [`--add-dir=${launch.agentFolder}`] : []),
    ...(role.model ? [`--model=${role.model}`] : []),
    ...(role.effort ? [`--effort=${role.effort}`] : []),
  ];
  const files = { [instructions]: launch.instructions };
  if (mode === "interactive") {
    const { tools: _, ...settings } = access;
    args.push("--settings", JSON.stringify(settings), ...extras.args, "--", withoutFileMentions(launch.prompt));
    return { args, session, files, env: {}, input: "" };
  }
  // `client_composed` keeps `/clear` and `@file` as text.
  const message = { type: "user", client_composed: true, message: { role: "user", content: launch.prompt } };
  args.unshift("-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose");
  args.push(...headlessArguments(launch, access, extras), ...extras.args);
  return { args, session, files, env: HEADLESS_ENV, input: `${JSON.stringify(message)}\n` };
}

function headlessArguments(launch: Launch, { tools, ...access }: Access, extras: Extras): string[] {
  const skills = ownSkillsOf(launch).length > 0 || launch.uses.includes("skills");
  const servers = userServers(launch);
  const named = servers !== "all" && servers.length > 0;
  const serverRules = named ? servers.map((name) => `mcp__${name.replace(/[^\w-]/g, "_")}`) : [];
  const rules = [...(skills ? ["Skill"] : []), ...serverRules];
  const settings = {
    ...access,
    permissions: { ...access.permissions, allow: [...access.permissions.allow, ...rules] },
    hooks: { ...access.hooks, ...STOP_AFTER_END_TURN, ...(servers === "all" && ALLOW_ALL_MCP) },
    allowedMcpServers: named ? ["rounds", ...servers].map((serverName) => ({ serverName })) : undefined,
    skillOverrides:
      skills && !launch.uses.includes("skills")
        ? hiddenUserSkills(launch, { ...process.env, ...extras.env })
        : undefined,
    disableBundledSkills: true,
    includeGitInstructions: false,
  };
  return [
    ...["--tools", [...tools, ...(skills ? ["Skill"] : [])].join(",")],
    ...(servers === "all" || named ? [] : ["--strict-mcp-config"]),
    ...["--settings", JSON.stringify(settings)],
    ...(launch.budget.usd === undefined ? [] : [`--max-budget-usd=${launch.budget.usd}`]),
  ];
}

function hiddenUserSkills(launch: Launch, env: NodeJS.ProcessEnv): Record<string, string> {
  const folder = join(claudeFolder(env), "skills");
  const own = ownSkillsOf(launch);
  return Object.fromEntries(skillsIn(folder).flatMap((name) => (own.includes(name) ? [] : [[name, "off"]])));
}

function answer(matcher: string, output: object): object[] {
  return [{ matcher, hooks: [{ type: "command", command: shellWords(["echo", JSON.stringify(output)]) }] }];
}
