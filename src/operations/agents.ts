import { cpSync, existsSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { packageRoot } from "../installation.ts";
import { writeRole } from "../protocol/edit-settings.ts";
import { Failure } from "../protocol/failure.ts";
import { oneLine } from "../protocol/plain-text.ts";
import { readRole } from "../protocol/read-role.ts";
import { nameFault, readName } from "../protocol/values.ts";
import { listFolder, readText } from "../workspace/files.ts";
import { type Agent, agentNamed, readSetup } from "../workspace/setup.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { callerOf, theUser } from "./caller.ts";
import { send } from "./send.ts";

/** Makes an agent from `_example`, and announces it. `settings` are its front matter, and `text` its role. */
export function addAgent(workspace: Workspace, given: string, settings: Record<string, unknown>, text?: string): Agent {
  const caller = callerOf(workspace);
  if (caller.turn) theUser(workspace, "add an agent");
  const name = readName(given);
  const fault = nameFault(name);
  if (fault) throw new Failure(`${fault}.`);
  const taken = listFolder(workspace.path("agents")).find((entry) => readName(entry.name) === name);
  if (taken) throw new Failure(`agents/${taken.name} is there already. Choose another name, or edit its role.md.`);

  const own = workspace.path("agents", "_example");
  const example = existsSync(own) ? own : join(packageRoot, "agents", "_example");
  const body = text?.trim() || readRole(readText(join(example, "role.md")) ?? "", name).text;
  const roleText = writeRole(
    Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined)),
    body,
  );
  const role = readRole(roleText, name);
  const setup = readSetup(workspace);
  if (role.reports_to) agentNamed(setup, role.reports_to);

  // It appears whole, so that a live run never sees the example's role under this name.
  const draft = workspace.path("agents", `_new-${name}`);
  rmSync(draft, { recursive: true, force: true });
  cpSync(example, draft, { recursive: true });
  writeFileSync(join(draft, "role.md"), roleText);
  renameSync(draft, workspace.path("agents", name));

  const subject = oneLine(`${name} joins the team${role.description && `: ${role.description}`}`, 160);
  send(workspace, { name, vouched: false }, { subject });
  return { ...role, folder: name };
}
