import { existsSync } from "node:fs";
import { relative } from "node:path";
import { digest } from "../../system/files/digest.ts";
import { isInside } from "../../system/files/folders.ts";
import { withheldVariables } from "../../system/sandbox/credentials.ts";
import { protectedPaths } from "../access/protected-paths.ts";
import { userServers } from "../access/uses.ts";
import type { Launch } from "../launch.ts";
import type { Command, Mode } from "../provider.ts";
import type { Extras } from "../start/extras.ts";
import { mcpServer } from "../start/mcp-server.ts";
import { withSkills } from "../start/skills.ts";
import { overrides, userConfig } from "./config.ts";

/** No flag lets one command out of the sandbox, and inside it `rounds` can neither post nor see a live run. */
const ESCALATE =
  "A `rounds` command works only outside your sandbox. Request escalated permissions for it, with its first words as the prefix rule.";

export function codexCommand(launch: Launch, mode: Mode, extras: Extras): Command {
  const { role, resume } = launch;
  const headless = mode === "headless";
  const runsRounds = !headless && launch.allow.some((rule) => rule.startsWith("Bash(rounds "));
  const instructions = runsRounds ? `${withSkills(launch)}\n\n${ESCALATE}` : withSkills(launch);
  // A resumed session keeps the instructions that it began with, so changed ones must come as a message.
  const stale = resume && resume.instructions !== digestOf(launch);
  const prompt = stale
    ? `${launch.prompt}\n\n# These replace your standing instructions\n\n${instructions}`
    : launch.prompt;
  const rounds = {
    ...mcpServer(launch),
    required: true,
    default_tools_approval_mode: "approve",
    // Deferred tools would cost an extra look-up request in every session.
    omit_tools_from: ["deferred"],
  };
  const options = [
    ...["--cd", launch.cwd],
    ...(role.model ? [`--model=${role.model}`] : []),
    ...overrides({
      developer_instructions: instructions,
      model_reasoning_effort: role.effort,
      // A login shell may reset the PATH, and lose `rounds` and the toolchain that the checks run with.
      allow_login_shell: false,
      mcp_servers: { ...(headless && theirServers(launch, extras)), rounds },
      ...sandboxOf(launch),
      ...shellVariables(launch, extras),
    }),
    ...extras.args,
  ];
  const verb = resume ? [resume.fork ? "fork" : "resume"] : [];
  const id = resume ? [resume.id] : [];
  const session = resume?.fork ? undefined : resume?.id;
  if (!headless) return { args: [...verb, ...options, "--", ...id, prompt], session, env: {}, input: "", files: {} };
  const args = [
    ...["exec", "--json", "--skip-git-repo-check", "--disable", "unbounded_connection_retries"],
    // A command that one of the user's rules allows would run outside the sandbox.
    ...(launch.permissions === "read-only" ? ["--ignore-rules"] : []),
    ...overrides({ approval_policy: "never", web_search: launch.uses.includes("web") ? "live" : "disabled" }),
    ...[...options, ...verb, ...id, "-"],
  ];
  return { args, env: {}, input: prompt, files: {} };
}

export function digestOf(launch: Launch): string {
  return digest(withSkills(launch));
}

function sandboxOf(launch: Launch): Record<string, unknown> {
  if (launch.permissions === "read-only") return { default_permissions: ":read-only" };
  const paths = protectedPaths(launch).filter((path) => existsSync(path));
  // Codex takes a path with one of `*?[]` for a pattern. A relative one leaves out the project's own name.
  const inside = paths.filter((path) => isInside(launch.cwd, path)).map((path) => relative(launch.cwd, path));
  const outside = paths.filter(
    (path) => !isInside(launch.cwd, path) && (launch.permissions === "bypass" || !/[*?[\]]/.test(path)),
  );
  const { write = [], hidden = [], logins = [], tmp, area } = launch.sandbox ?? {};
  // Codex cannot mask a file, so one that its tool needs stays readable. Its sandbox has no network.
  const needed = logins.filter(({ hideable }) => !hideable).map(({ file }) => file);
  const plain = (list: string[]): string[] => list.filter((path) => existsSync(path) && !/[*?[\]]/.test(path));
  const each = (list: string[], access: string) => Object.fromEntries(list.map((path) => [path, access]));
  const filesystem = {
    ...each(plain(write.filter((path) => path !== tmp && path !== area?.top)), "write"),
    ...each(plain(hidden.filter((path) => !needed.includes(path))), "deny"),
    ...each(outside, "read"),
    ...(inside.length > 0 && { ":workspace_roots": each(inside, "read") }),
  };
  // Only the sandbox keeps Codex's file tool out of the workspace, so even `bypass` has one, with all else open.
  const profile =
    launch.permissions === "bypass"
      ? { filesystem: { ":root": "write", ...filesystem }, network: { enabled: true } }
      : { extends: ":workspace", filesystem };
  return { default_permissions: "rounds", "permissions.rounds": profile };
}

function shellVariables({ sandbox }: Launch, extras: Extras): Record<string, unknown> {
  if (!sandbox) return {};
  return {
    "shell_environment_policy.exclude": withheldVariables({ ...process.env, ...extras.env }, sandbox.passEnv),
    "shell_environment_policy.set.PATH": sandbox.env.PATH,
    "shell_environment_policy.set.npm_config_userconfig": sandbox.env.npm_config_userconfig,
  };
}

function theirServers(launch: Launch, extras: Extras): Record<string, object> {
  const wanted = userServers(launch);
  return Object.fromEntries(
    Object.keys(userConfig({ ...process.env, ...extras.env }).mcp_servers ?? {}).map((name) => [
      name,
      wanted === "all" || wanted.includes(name) ? { default_tools_approval_mode: "approve" } : { enabled: false },
    ]),
  );
}
