import type { Turn } from "../core/board/turn.ts";
import type { AccessFacts } from "../core/briefing/access-section.ts";
import { NO_GRANTS, type SandboxGrants } from "../core/protocol/settings/sandbox.ts";
import { permittedCommands, runsAnyCommand } from "../providers/access/shell-rules.ts";
import type { Launch } from "../providers/launch.ts";
import { providerOf } from "../providers/registry.ts";
import { isInside } from "../system/files/folders.ts";

/** What the briefing says of a launch's limits. It is made where the turn runs, which may be a worker. */
export function accessFacts(launch: Launch, kind: Turn["kind"], grants: SandboxGrants): AccessFacts {
  const { cwd, project = cwd, permissions } = launch;
  const readOnly = permissions === "read-only";
  const place = isInside(project, cwd) ? "project" : kind === "review" && !readOnly ? "copy" : "work-folder";
  return { folder: cwd, place, readOnly, shell: shellOf(launch, grants) };
}

function shellOf(launch: Launch, grants: SandboxGrants): AccessFacts["shell"] {
  if (launch.permissions === "auto" || launch.permissions === "bypass") return { kind: "any" };
  if (providerOf(launch.role.provider).ownSandbox) {
    const write = launch.sandbox ? grants.write : [];
    return { kind: "sandbox", network: "none", serversEndWithCommand: false, grants: { ...NO_GRANTS, write } };
  }
  if (runsAnyCommand(launch))
    return { kind: "sandbox", network: "registries", serversEndWithCommand: process.platform === "linux", grants };
  if (launch.allow.includes("Bash")) return { kind: "any" };
  const { lines, patterns } = permittedCommands(launch);
  return { kind: "listed", commands: [...lines, ...patterns] };
}
