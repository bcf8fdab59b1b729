import { randomUUID } from "node:crypto";
import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { shellWords } from "../../core/protocol/text/shell-words.ts";
import { readOrEmpty } from "../../system/files/files.ts";
import { isInside } from "../../system/files/folders.ts";
import { hookCommand } from "../access/hook-command.ts";
import { userServers } from "../access/uses.ts";
import type { Launch } from "../launch.ts";
import type { Command, Mode } from "../provider.ts";
import type { Extras } from "../start/extras.ts";
import { mcpServer } from "../start/mcp-server.ts";
import { withoutFileMentions } from "../start/plain-prompt.ts";
import { withSkills } from "../start/skills.ts";
import { linksTo, type Settings, sessionElsewhere, settingsIn, userHome } from "./home.ts";
import { policyOf } from "./policy.ts";

const APPROVAL_MODES: Record<string, string> = { "read-only": "default", edit: "auto_edit", bypass: "yolo" };

/** Stops after `end_turn`, which saves a final model request. */
const STOP_IF_ACCEPTED = shellWords([
  process.execPath,
  "-p",
  'JSON.stringify({ continue: !!JSON.parse(fs.readFileSync(0, "utf8")).tool_response.error })',
]);

const SAY_GO = shellWords(["echo", JSON.stringify({ systemMessage: "The briefing is loaded. Type go to begin." })]);

/** No flag attaches an MCP server, so the agent gets a home of its own that links to the user's. */
export function geminiCommand(launch: Launch, mode: Mode, extras: Extras): Command {
  const { role, resume } = launch;
  const home = userHome({ ...process.env, ...extras.env });
  const own = join(launch.scratch, "gemini");
  const theirs = settingsIn(home);
  const memory = [theirs.context?.fileName ?? []].flat()[0] ?? "GEMINI.md";
  const policy = join(own, "rounds.toml");
  const policyPaths = [
    ...(theirs.policyPaths?.length ? theirs.policyPaths : [join(home, ".gemini", "policies")]),
    policy,
  ];
  const cwd = existsSync(launch.cwd) ? realpathSync(launch.cwd) : launch.cwd;
  const moved = resume && sessionElsewhere(own, resume.id, cwd);
  const session = moved ? undefined : (resume?.id ?? randomUUID());
  const prompt = withoutFileMentions(launch.prompt);
  const userMemory = readOrEmpty(join(home, ".gemini", memory));
  const waits = waitsForUser(launch, mode);
  const memoryText = waits ? `${withSkills(launch)}\n\n# Your latest briefing\n\n${launch.prompt}` : withSkills(launch);
  const opening = waits ? [] : [`--prompt-interactive=${prompt}`];
  return {
    args: [
      ...(mode === "headless" ? ["--output-format=stream-json"] : opening),
      moved ? `--session-file=${moved}` : `${resume ? "--resume" : "--session-id"}=${session}`,
      `--approval-mode=${APPROVAL_MODES[launch.permissions]}`,
      ...(role.model ? [`--model=${role.model}`] : []),
      ...extras.args,
    ],
    session,
    env: { GEMINI_CLI_HOME: own, GEMINI_CLI_TRUST_WORKSPACE: "true" },
    input: mode === "headless" ? prompt : "",
    files: {
      [policy]: policyOf(launch, mode),
      [join(own, ".gemini", memory)]: `${userMemory}\n\n${withoutFileMentions(memoryText)}`,
      [join(own, ".gemini", "settings.json")]: JSON.stringify({ ...settingsOf(launch, mode, theirs), policyPaths }),
    },
    links: linksTo(home, own, ["settings.json", memory]),
  };
}

/** On a terminal, an opening prompt is sent before the old conversation has loaded, and replaces it. */
const waitsForUser = ({ resume }: Launch, mode: Mode): boolean => mode === "interactive" && resume !== undefined;

function settingsOf(launch: Launch, mode: Mode, theirs: Settings): Settings {
  const wanted = mode === "interactive" ? "all" : userServers(launch);
  const servers = Object.entries(theirs.mcpServers ?? {}).filter(([name]) => wanted === "all" || wanted.includes(name));
  const hooks = theirs.hooksConfig?.enabled === false ? {} : (theirs.hooks ?? {});
  const hook = (matcher: string, command: string) => ({ matcher, hooks: [{ type: "command", command }] });
  const thinkingConfig = { thinkingLevel: launch.role.effort?.toUpperCase() };
  const effort = { match: { overrideScope: "core" }, modelConfig: { generateContentConfig: { thinkingConfig } } };
  return {
    ...theirs,
    // The default of ten attempts takes four minutes, with no output. The engine backs off instead.
    general: { ...theirs.general, ...(mode === "headless" && { maxAttempts: 2 }) },
    context: {
      ...theirs.context,
      includeDirectories: [
        ...(theirs.context?.includeDirectories ?? []),
        ...launch.protect.filter((path) => existsSync(path) && !isInside(launch.cwd, path)),
      ],
    },
    mcp: wanted === "all" ? theirs.mcp : { ...theirs.mcp, allowed: ["rounds", ...wanted] },
    mcpServers: { ...Object.fromEntries(servers), rounds: mcpServer(launch) },
    hooksConfig: { ...theirs.hooksConfig, enabled: true },
    hooks: {
      ...hooks,
      BeforeTool: [
        ...(hooks.BeforeTool ?? []),
        hook("^(write_file|replace)$", hookCommand("protect-hook", launch.protect)),
      ],
      SessionStart: [...(hooks.SessionStart ?? []), ...(waitsForUser(launch, mode) ? [hook("*", SAY_GO)] : [])],
      AfterTool: [
        ...(hooks.AfterTool ?? []),
        ...(mode === "headless" ? [hook("^mcp_rounds_end_turn$", STOP_IF_ACCEPTED)] : []),
      ],
    },
    modelConfigs: {
      ...theirs.modelConfigs,
      customOverrides: [...(theirs.modelConfigs?.customOverrides ?? []), ...(launch.role.effort ? [effort] : [])],
    },
  };
}
