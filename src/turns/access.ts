import type { Turn } from "../core/board/turn.ts";
import { checkGate } from "../core/protocol/gate.ts";
import { ABILITIES, isModel } from "../core/protocol/settings/abilities.ts";
import type { Config } from "../core/protocol/settings/config.ts";
import type { Permissions, Role } from "../core/protocol/settings/role.ts";
import { NO_GRANTS, sandboxGrants } from "../core/protocol/settings/sandbox.ts";
import { TOOLCHAIN_RULES } from "../providers/access/toolchain-rules.ts";
import { commandRule, toolOf } from "../providers/claude/rules.ts";
import type { Launch } from "../providers/launch.ts";
import { registriesOf } from "../store/registries.ts";
import type { Workspace } from "../store/workspace.ts";
import { isInside } from "../system/files/folders.ts";
import { sandboxPolicy } from "../system/sandbox/policy.ts";
import { hasSandbox, permissionsOf, protectedFolders } from "./permissions.ts";

export type TurnAccess = Pick<
  Launch,
  "permissions" | "allow" | "checks" | "protect" | "sandbox" | "outside" | "domains"
>;

/** What a turn in `cwd` may do. `env` is for its sandboxed commands. */
export function accessFor(
  workspace: Workspace,
  config: Config,
  role: Role,
  kind: Turn["kind"],
  cwd: string,
  env: Record<string, string> = {},
): TurnAccess {
  const canSandbox = ABILITIES[role.provider].sandbox && hasSandbox(config);
  // A reviewer outside the project's folder is in a copy that is thrown away.
  const reviewsCopy = kind === "review" && canSandbox && !isInside(workspace.project, cwd);
  const permissions: Permissions =
    kind === "execute" ? permissionsOf(role, config) : reviewsCopy ? "sandbox" : "read-only";
  const fallsBack = permissions === "edit" && !role.permissions && isModel(role);
  const allow = kind === "execute" ? [...config.allow, ...role.allow, ...(fallsBack ? TOOLCHAIN_RULES : [])] : [];
  const checks = kind === "plan" ? [] : Object.values(config.checks);
  const grants = sandboxGrants(config) ?? NO_GRANTS;
  const protect = protectedFolders(workspace, cwd);
  const access = { permissions, allow, checks, protect, domains: grants.domains };
  if (permissions !== "sandbox" && !(permissions === "read-only" && canSandbox)) return access;

  // Checks need to write, so a read-only turn that has checks gets a writable folder, and may run no other command.
  const writesFolder = permissions === "sandbox" || checks.length + allow.length > 0;
  const owner = workspace.local("agents", role.name);
  const sandbox = sandboxPolicy({
    cwd,
    project: workspace.project,
    registries: registriesOf(workspace),
    grants,
    protect,
    owner,
    writesFolder,
    env,
  });
  const outsideChecks = Object.entries(config.checks).filter(([name]) => grants.outside.includes(checkGate(name).name));
  const outside = [
    ...(permissions === "sandbox" ? grants.outside.filter((entry) => toolOf(entry) === "Bash") : []),
    ...(kind === "plan" ? [] : outsideChecks.flatMap(([, line]) => (line.includes("*") ? [] : commandRule(line)))),
  ];
  return { ...access, sandbox, outside };
}
