import { join, relative } from "node:path";
import { ABILITIES } from "../core/protocol/settings/abilities.ts";
import type { Config } from "../core/protocol/settings/config.ts";
import type { Permissions, Role } from "../core/protocol/settings/role.ts";
import type { Workspace } from "../store/workspace.ts";
import { sandboxSupport } from "../system/sandbox/support.ts";

type Chosen = Pick<Config, "sandbox">;

/** `ROUNDS_SANDBOX=off` changes the default for one machine, such as a container that is a sandbox itself. */
export const wantsSandbox = ({ sandbox }: Chosen): boolean =>
  sandbox === undefined ? process.env.ROUNDS_SANDBOX !== "off" : sandbox !== false;

/** Whether the sandbox is wanted and works on this machine. */
export const hasSandbox = (config: Chosen): boolean => wantsSandbox(config) && sandboxSupport().kind === "works";

/** The level of an agent's execute turns on this machine. */
export function permissionsOf(role: Pick<Role, "provider" | "permissions">, config: Chosen): Permissions {
  return role.permissions ?? (ABILITIES[role.provider].sandbox && hasSandbox(config) ? "sandbox" : "edit");
}

/** What only rounds writes: the workspace, its checked-out copy in `cwd`, and the local state. */
export function protectedFolders(workspace: Workspace, cwd: string): string[] {
  const copy = join(cwd, relative(workspace.project, workspace.root));
  return [...new Set([workspace.root, copy, workspace.local()])];
}
