import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "../../installation.ts";
import { readOrEmpty } from "../../system/files/files.ts";
import { claudeFolder } from "../../system/files/folders.ts";
import { agentEnvironment } from "../../system/secrets/environment.ts";
import { userServers } from "../access/uses.ts";
import type { Launch } from "../launch.ts";
import type { Command, Mode } from "../provider.ts";
import type { Extras } from "../start/extras.ts";
import { mcpServer } from "../start/mcp-server.ts";
import { withoutFileMentions } from "../start/plain-prompt.ts";
import { ownSkillsOf, skillsIn } from "../start/skills.ts";
import { type Access, accessOf, answer, decided, MODES, toolsOf } from "./access.ts";
import { type OwnSettings, ownSettings } from "./own-settings.ts";
import { shellSetUp } from "./sandbox.ts";

const HEADLESS_ENV = {
  CLAUDE_CODE_DISABLE_AUTO_MEMORY: "1",
  // The default of ten retries takes three minutes. The engine backs off instead.
  CLAUDE_CODE_MAX_RETRIES: "2",
  // A refusal to start then comes as a result, with a typed reason.
  CLAUDE_CODE_STARTUP_FAILURE_RESULTS: "1",
};

/** Files of instructions that git may not carry into a work folder. */
const MEMORY_FILES = ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"];

export function claudeCommand(launch: Launch, mode: Mode, extras: Extras): Command {
  const { role, resume, sandbox } = launch;
  const session = resume && !resume.fork ? resume.id : randomUUID();
  const instructions = join(launch.scratch, "instructions.md");
  const env = { ...agentEnvironment(), ...extras.env };
  const own = ownSettings(launch, env);
  const access = accessOf(launch, own, env);
  const keepsInput = mode === "headless" && !!launch.tools;
  // Claude Code reaches a server of the type `sdk` through its standard output and input.
  const server = keepsInput ? { type: "sdk", name: "rounds" } : mcpServer(launch);
  const args = [
    ...(resume ? ["--resume", resume.id] : []),
    ...(resume?.rewindTo ? ["--resume-session-at", resume.rewindTo] : []),
    ...(resume?.fork ? ["--fork-session"] : []),
    ...(session === resume?.id ? [] : ["--session-id", session]),
    // With the system prompt snapshot on, a resumed session would keep its original role.
    ...["--append-system-prompt-file", instructions, "--system-prompt-snapshot", "off"],
    ...["--permission-mode", MODES[launch.permissions]],
    ...["--mcp-config", JSON.stringify({ mcpServers: { rounds: { ...server, alwaysLoad: true } } })],
    ...(ownSkillsOf(launch).length > 0 ? [`--add-dir=${launch.agentFolder}`] : []),
    ...(role.model ? [`--model=${role.model}`] : []),
    ...(role.effort ? [`--effort=${role.effort}`] : []),
  ];
  const shell = sandbox && shellSetUp(launch, sandbox);
  const files = { ...shell?.files, [instructions]: [launch.instructions, ...missingMemory(launch)].join("\n\n") };
  const common = { args, session, files, sandbox: shell?.sandbox };
  if (mode === "interactive") {
    args.push("--settings", JSON.stringify(access), ...extras.args, "--", withoutFileMentions(launch.prompt));
    return { ...common, env: { ...shell?.env }, input: "" };
  }
  // `client_composed` keeps `/clear` and `@file` as text.
  const message = { type: "user", client_composed: true, message: { role: "user", content: launch.prompt } };
  args.unshift("-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose");
  args.push(...headlessArguments(launch, access, own, env), ...extras.args);
  return { ...common, env: { ...HEADLESS_ENV, ...shell?.env }, input: `${JSON.stringify(message)}\n`, keepsInput };
}

function headlessArguments(launch: Launch, access: Access, own: OwnSettings, env: NodeJS.ProcessEnv): string[] {
  const servers = userServers(launch);
  const named = servers !== "all" && servers.length > 0;
  const serverRules = named ? servers.map((name) => `mcp__${name.replace(/[^\w-]/g, "_")}`) : [];
  // No allow rule can name all servers, so a hook approves them. The user's deny and ask rules still override it.
  const allServers = servers === "all" ? [answer(["mcp__.*"], decided("allow"))] : [];
  const settings = {
    ...access,
    permissions: { ...access.permissions, allow: [...access.permissions.allow, ...serverRules] },
    hooks: {
      ...access.hooks,
      PreToolUse: [...(access.hooks.PreToolUse ?? []), ...allServers],
      // Stopping after `end_turn` saves a final model request, but skips Stop hooks. A refused `end_turn` does not
      // trigger it.
      PostToolUse: runsStopHooks(launch, own) ? [] : [answer(["mcp__rounds__end_turn"], { continue: false })],
    },
    allowedMcpServers: named ? ["rounds", ...servers].map((serverName) => ({ serverName })) : undefined,
    skillOverrides: hiddenSkills(launch, env),
    disableBundledSkills: true,
    includeGitInstructions: false,
    outputStyle: "default",
    disableAllHooks: false,
  };
  return [
    ...["--tools", toolsOf(launch).join(",")],
    ...(launch.isPrimer ? ["--max-turns", "1"] : []),
    ...(servers === "all" || named ? [] : ["--strict-mcp-config"]),
    ...["--settings", JSON.stringify(settings)],
    ...(launch.budget.usd === undefined ? [] : [`--max-budget-usd=${launch.budget.usd}`]),
  ];
}

/** Stop hooks check or tidy changes, so a read-only turn skips them. */
export const runsStopHooks = (launch: Launch, own = ownSettings(launch, process.env)): boolean =>
  own.hasStopHooks && launch.permissions !== "read-only";

function missingMemory({ cwd, project = cwd }: Launch): string[] {
  return MEMORY_FILES.flatMap((name) => {
    const text = existsSync(join(cwd, name)) ? "" : readOrEmpty(join(project, name)).trim();
    return text ? `# The user's instructions for this project, from ${join(project, name)}\n\n${text}` : [];
  });
}

/** The user's skills, unless `uses` asks for them, and those that rounds installs for turns that are taken by hand. */
function hiddenSkills(launch: Launch, env: NodeJS.ProcessEnv): Record<string, string> {
  const [project, user] = [join(launch.cwd, ".claude", "skills"), join(claudeFolder(env), "skills")];
  const byHand = skillsIn(join(packageRoot, "skills")).filter((name) =>
    [project, user].some((folder) => /\brounds\b/.test(readOrEmpty(join(folder, name, "SKILL.md")))),
  );
  const users = launch.uses.includes("skills")
    ? []
    : skillsIn(user).filter((name) => !skillsIn(project).includes(name));
  const own = ownSkillsOf(launch);
  const hidden = [...byHand, ...users, "plugin-authoring"].filter((name) => !own.includes(name));
  return Object.fromEntries(hidden.map((name) => [name, "off"]));
}
