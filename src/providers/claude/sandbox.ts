import { join } from "node:path";
import { shellWords } from "../../core/protocol/text/shell-words.ts";
import { readOrEmpty } from "../../system/files/files.ts";
import { SANDBOX_PLACEHOLDERS } from "../../system/git/folder/not-work.ts";
import { withheldVariables } from "../../system/sandbox/credentials.ts";
import { isMissingOrPlaceholder } from "../../system/sandbox/placeholders.ts";
import type { SandboxPolicy } from "../../system/sandbox/policy.ts";
import { preludeOf } from "../../system/sandbox/prelude.ts";
import { runtimeConfig } from "../../system/sandbox/runtime-config.ts";
import { toolFolders } from "../../system/sandbox/tool-folders.ts";
import type { Launch } from "../launch.ts";
import type { Command } from "../provider.ts";

/** Claude Code's sandbox forbids creating these. On Linux it mounts a placeholder on each that is missing. */
const GUARDED = [
  ...`agents commands hooks launch.json loop.md output-styles routines scheduled_tasks.json settings.json
    settings.local.json skills workflows .cc-writes`
    .split(/\s+/)
    .map((name) => `.claude/${name}`),
  ...SANDBOX_PLACEHOLDERS,
];

/** Claude Code's `sandbox` setting. `env` is the environment that its shell would inherit. */
export function sandboxSettings(policy: SandboxPolicy, outside: string[], env: NodeJS.ProcessEnv): object {
  const { credentials, ...shared } = runtimeConfig(policy);
  const envVars = withheldVariables(env, policy.passEnv).map((name) => ({ name, mode: "deny" }));
  return {
    enabled: true,
    failIfUnavailable: true,
    allowUnsandboxedCommands: false,
    excludedCommands: outside,
    ...shared,
    credentials: { ...credentials, envVars },
  };
}

/** The script that Claude Code runs before each command, inside the sandbox, and the variables that point to it. */
export function shellSetUp(launch: Launch, policy: SandboxPolicy): Pick<Command, "files" | "env" | "sandbox"> {
  const [script, config, ignore] = ["shell.sh", "gitconfig", "gitignore"].map((name) => join(launch.scratch, name)) as [
    string,
    string,
    string,
  ];
  const { top, inPlace } = policy.area;
  const onLinux = process.platform === "linux";
  const missing = onLinux ? GUARDED.filter((name) => isMissingOrPlaceholder(join(launch.cwd, name))) : [];
  const patterns = missing.map((name) => `**/${name}`);
  // Only for this repository, and not for those that the project's tests make.
  const include = `'includeIf.gitdir:${top.replace(/[*?[\\']/g, "?")}/.git.path'='${config.replaceAll("'", "'\\''")}'`;
  const lines = [
    process.env.CLAUDE_ENV_FILE ? shellWords([".", process.env.CLAUDE_ENV_FILE]) : "",
    preludeOf(policy),
    `export GIT_CONFIG_PARAMETERS="\${GIT_CONFIG_PARAMETERS:+$GIT_CONFIG_PARAMETERS }"${shellWords([include])}`,
    inPlace ? privateIndex(top) : "",
  ];
  const files = {
    [script]: `${lines.join("\n")}\n`,
    // Turn off commit signing, as the sandbox hides the keys.
    [config]: `[core]\nexcludesFile = ${JSON.stringify(ignore)}\n[commit]\ngpgSign = false\n[tag]\ngpgSign = false\n`,
    [ignore]: `${usersIgnores()}\n${patterns.join("\n")}\n`,
  };
  const env = {
    CLAUDE_ENV_FILE: script,
    CLAUDE_CODE_TMPDIR: policy.tmp,
    // A command that started in a subfolder would find placeholders there too.
    ...(onLinux && { CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR: "1" }),
  };
  // Create no placeholders in place, where a killed run would leave them in the user's own folder.
  const placeholders = inPlace ? [] : missing.map((name) => join(launch.cwd, name));
  return { files, env, sandbox: { ...policy, placeholders } };
}

/** Git reads only one global ignore file, so ours must include the user's patterns. */
function usersIgnores(): string {
  const { home, xdgConfig } = toolFolders();
  const configs = [process.env.GIT_CONFIG_GLOBAL ?? join(home, ".gitconfig"), join(xdgConfig, "git/config")];
  const named = /^\s*excludesfile\s*=\s*"?(.+?)"?\s*$/im.exec(configs.map(readOrEmpty).join("\n"))?.[1];
  return readOrEmpty(named?.replace(/^~(?=\/)/, home) ?? join(xdgConfig, "git/ignore"));
}

/** The user's `.git` is read-only, so `git mv`, `git add` and `git restore` get an index and objects in the TMPDIR. */
function privateIndex(top: string): string {
  return `git() {
  case "\${SANDBOX_RUNTIME:+$1}" in ""|init|clone|-C|--git-dir*) command git "$@"; return;; esac
  [ "$(command git rev-parse --show-toplevel 2>/dev/null)" = ${shellWords([top])} ] || { command git "$@"; return; }
  local own="\${CLAUDE_CODE_TMPDIR:-$TMPDIR}/git"
  [ -d "$own" ] || { mkdir -p "$own/objects"; cp -p "$(command git rev-parse --git-path index)" "$own/index" 2>/dev/null; }
  [ -e "$own/objects/info" ] || { mkdir "$own/objects/info"; command git rev-parse --path-format=absolute --git-path objects >"$own/objects/info/alternates"; }
  GIT_INDEX_FILE="$own/index" GIT_OBJECT_DIRECTORY="$own/objects" command git "$@"
}`;
}
