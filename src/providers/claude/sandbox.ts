import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { Failure } from "../../core/protocol/failure.ts";
import type { Launch } from "../launch.ts";

/** Claude Code says so only once a turn has begun, which for a workflow's last stage is after the others have been paid for. */
export function requireSandbox({ role }: Launch, path = ""): void {
  if (role.provider !== "claude" || role.permissions !== "sandbox" || process.platform !== "linux") return;
  const isInstalled = (name: string): boolean => path.split(delimiter).some((folder) => existsSync(join(folder, name)));
  if (["bwrap", "socat"].every(isInstalled)) return;
  throw new Failure(
    "`permissions: sandbox` needs bubblewrap and socat on Linux. Install both, or choose another `permissions` in its role.md.",
  );
}
