import { cpSync, existsSync, mkdirSync, renameSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { liveTurnOf } from "../../core/board/state.ts";
import { Failure } from "../../core/protocol/failure.ts";
import { readName } from "../../core/protocol/names.ts";
import { setRoleValue } from "../../core/protocol/settings/edit-settings.ts";
import { refusal } from "../../providers/start/probe.ts";
import { loadState } from "../../store/journal/history.ts";
import { liveRun } from "../../store/lock/lock.ts";
import { agentsInSession } from "../../store/lock/sessions.ts";
import { type Agent, loadSettings } from "../../store/settings.ts";
import type { Workspace } from "../../store/workspace.ts";
import { readText, replaceFile } from "../../system/files/files.ts";
import { launchFor } from "../../turns/launch.ts";
import { dropSession, keptSession, storeSession } from "../../turns/sessions.ts";
import { theUser } from "../caller.ts";
import { announce } from "../messages/send.ts";
import { addAgents, manager, memberNamed, widerPowers } from "./agents.ts";
import { roleFile } from "./role-file.ts";

const rolePath = (workspace: Workspace, { folder }: Agent): string => workspace.path("agents", folder, "role.md");

export function setRoleKey(workspace: Workspace, agent: Agent, key: string, value?: string): void {
  const path = rolePath(workspace, agent);
  replaceFile(path, setRoleValue(readText(path) ?? "", key, value));
}

/**
 * Benches or wakes an agent, and returns it as it was. Its tasks, mail and session stay, and a live turn runs to its
 * end.
 */
export function setAgentStatus(workspace: Workspace, name: string, status: "active" | "benched"): Agent {
  const caller = manager(workspace, "bench or wake an agent");
  const agent = memberNamed(loadSettings(workspace), name);
  if (agent.status === status) return agent;
  if (agent.status === "retired" && status === "benched")
    throw new Failure(`${agent.name} has left the team. Bring it back with: rounds agent wake ${agent.name}`);
  const powers = status === "active" ? widerPowers(agent) : [];
  if (powers.length > 0) theUser(workspace, `wake an agent that has ${powers.join(", ")}`);
  setRoleKey(workspace, agent, "status", status === "active" ? undefined : status);
  announce(workspace, caller);
  return agent;
}

/** Drops the conversation and the checkpoint. Returns where the checkpoint is kept, if there was one. */
export function resetAgent(workspace: Workspace, name: string): string | undefined {
  manager(workspace, "reset an agent");
  const agent = atRest(workspace, memberNamed(loadSettings(workspace), name));
  dropSession(workspace, agent.name);
  const checkpoint = workspace.path("agents", agent.folder, "checkpoint.md");
  if (!existsSync(checkpoint)) return undefined;
  const kept = workspace.local("reset", `${agent.name}-${Date.now()}.md`);
  mkdirSync(dirname(kept), { recursive: true });
  renameSync(checkpoint, kept);
  return kept;
}

/** A new agent with the same role, rules, skills and know-how. */
export function cloneAgent(workspace: Workspace, name: string, copy: string, withCheckpoint = false): Agent {
  const agent = memberNamed(loadSettings(workspace), name);
  const source = workspace.path("agents", agent.folder);
  const file = setRoleValue(roleFile(readText(join(source, "role.md")) ?? "", {}), "status", undefined);
  const skipped = withCheckpoint ? ["role.md"] : ["role.md", "checkpoint.md"];
  const filter = (path: string): boolean => !skipped.includes(relative(source, path));
  const populate = (folder: string): void => cpSync(source, folder, { recursive: true, filter });
  return addAgents(workspace, [{ name: copy, file, populate }])[0] as Agent;
}

/** A clone whose first turn starts from a copy of the original's conversation. Without that it is refused. */
export function forkAgent(workspace: Workspace, name: string, copy: string): Agent {
  const settings = loadSettings(workspace);
  const agent = atRest(workspace, memberNamed(settings, name));
  const kept = keptSession(workspace, agent.name);
  const instead = `Copy its role alone with: rounds agent clone ${agent.name} ${readName(copy)}`;
  if (kept?.provider !== agent.provider || agent.session === "fresh")
    throw new Failure(`${agent.name} has no conversation to fork. ${instead}`);
  const session = { ...kept.session, fork: true };
  const turn = { agent: agent.name, kind: "plan" } as const;
  const fault = refusal({ ...launchFor(workspace, settings, turn, workspace.project, ""), resume: session });
  if (fault) throw new Failure(`${agent.name} cannot be forked: ${fault}`);

  const made = cloneAgent(workspace, name, copy, true);
  storeSession(workspace, made.name, { ...kept, session });
  return made;
}

function atRest(workspace: Workspace, agent: Agent): Agent {
  const { name } = agent;
  if (agentsInSession(workspace).includes(name)) throw new Failure(`${name} is open in a session. Close that first.`);
  if (liveRun(workspace) && liveTurnOf(loadState(workspace).state, name))
    throw new Failure(`${name} is in a turn now. Wait for its end, or end it with: rounds stop ${name}`);
  return agent;
}
