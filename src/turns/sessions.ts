import { rmSync } from "node:fs";
import { programOf } from "../core/protocol/settings/model-choice.ts";
import type { Role } from "../core/protocol/settings/role.ts";
import type { Launch, Session } from "../providers/launch.ts";
import type { Workspace } from "../store/workspace.ts";
import { digest } from "../system/files/digest.ts";
import { readJson, writeJson } from "../system/files/files.ts";

/**
 * A resumed turn resends the whole conversation with every request. That pays off while it is about the same task and
 * still in the provider's prompt cache. Otherwise it pays only if it is no larger than a briefing.
 */
const RESUME_BELOW = { otherTask: 16_000, cold: 40_000, warm: 400_000 };
const CACHE_LIFE_MS = 5 * 60_000;

/** Whether the provider still has a prompt that it was last sent at that time. */
export const isCached = (session: Session | undefined, at: number): boolean =>
  Date.now() - at < (session?.cacheMs ?? CACHE_LIFE_MS);

export interface KeptSession {
  session: NonNullable<Launch["resume"]>;
  provider: string;
  /** Of the instructions that it began with. */
  digest: string;
  task?: string;
  cwd: string;
  at: number;
  /** The user has asked for a revision of its task, so it is resumed even when the provider no longer has it cached. */
  revised?: boolean;
}

const sessionPath = (workspace: Workspace, agent: string): string => workspace.local("sessions", `${agent}.json`);

const alternativesFolder = (agent: string): string => `${agent}.alternatives`;

/** Each `fallback` and `escalate` entry has its own session, so the role's own is intact when it switches back. */
export const sessionKey = ({ name, via }: Role): string =>
  via ? `${alternativesFolder(name)}/${via.list}-${via.index}` : name;

export const keptSession = (workspace: Workspace, agent: string): KeptSession | undefined =>
  readJson(sessionPath(workspace, agent));

export const storeSession = (workspace: Workspace, agent: string, kept: KeptSession): void =>
  writeJson(sessionPath(workspace, agent), kept);

export function keepSession(workspace: Workspace, launch: Launch, session: Session): void {
  const { role, instructions, env, cwd } = launch;
  const kept = {
    session,
    provider: programOf(role),
    digest: digest(instructions),
    task: env.ROUNDS_TASK,
    cwd,
    at: Date.now(),
  };
  storeSession(workspace, sessionKey(role), kept);
}

/** The file that names the `rounds worker` with the agent's latest session. */
export const holderPath = (workspace: Workspace, agent: string): string =>
  workspace.local("sessions", `${agent}.holder`);

export function dropSession(workspace: Workspace, agent: string): void {
  for (const path of [sessionPath, holderPath]) rmSync(path(workspace, agent), { force: true });
  rmSync(workspace.local("sessions", alternativesFolder(agent)), { recursive: true, force: true });
}

/** The launch, with the session to resume according to the role's `session` policy. */
export function withSession(workspace: Workspace, launch: Launch, policy = launch.role.session): Launch {
  const kept = keptSession(workspace, sessionKey(launch.role));
  if (!kept || kept.provider !== programOf(launch.role) || policy === "fresh") return launch;
  const sameRole = kept.digest === digest(launch.instructions);
  const resumed = { ...launch, resume: kept.session };
  if (policy === "preserve" || kept.session.fork) {
    // A resumed session keeps its original instructions, so changed ones are sent in the prompt.
    return sameRole
      ? resumed
      : { ...resumed, prompt: `${launch.prompt}\n## Your instructions have changed\n${launch.instructions}\n` };
  }
  const warm = kept.revised || isCached(kept.session, kept.at);
  const sameTask = !!kept.task && kept.task === launch.env.ROUNDS_TASK;
  const limit = RESUME_BELOW[!sameTask ? "otherTask" : warm ? "warm" : "cold"];
  return sameRole && kept.session.bytes < limit ? resumed : launch;
}

/** Whether the launch resumes a session for what that knows of its task, and not merely because it is small. */
export function continuesTask(workspace: Workspace, { resume, role, env }: Launch): boolean {
  return !!resume && (!!resume.fork || keptSession(workspace, sessionKey(role))?.task === env.ROUNDS_TASK);
}
