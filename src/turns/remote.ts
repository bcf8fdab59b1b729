import type { Turn } from "../core/board/turn.ts";
import type { Check, CheckOutput, Selection } from "../core/proof/test-result.ts";
import { isPerson } from "../core/protocol/settings/abilities.ts";
import type { Payer } from "../providers/launch.ts";
import { agentNamed } from "../store/settings.ts";
import type { Context } from "./context.ts";
import type { Conversation } from "./conversation.ts";
import type { WorkFolder } from "./folders/work-folder.ts";
import type { TurnJob } from "./job.ts";
import { keptSession } from "./sessions.ts";

/** Other machines, which take over a run's execute turns and checks. */
export interface Remote {
  /** Who pays for an agent's turns there. */
  payer(agent: string): Payer;
  /**
   * Runs a turn on a worker. Afterwards its edits are in the work folder and its messages in the rooms, as for a local
   * turn.
   */
  converse(job: TurnJob, workFolder: WorkFolder, prompt: string): Promise<Conversation>;
  /** Stops a turn that a killed run left on a worker, and collects its result. Undefined if no worker had it. */
  recall(turn: Turn): Promise<Conversation | undefined>;
  /** Runs a check once. */
  check(
    check: Check,
    code: { commit: string; base: string; selection?: Selection; timeoutMs?: number },
    signal: AbortSignal,
  ): Promise<CheckOutput>;
  close(): Promise<void>;
}

/** `onRoom` is told how many turns the machines can take at a time, whenever one joins. */
export type OpenRemote = (context: Context, onRoom: (turns: number) => void) => Promise<Remote>;

/**
 * The workers to run a turn on, or undefined to run it here. A remote turn must be on a branch, use the role's own
 * model, and need no local session.
 */
export function remoteFor(
  { remote, settings, workspace }: Context,
  { agent, kind, place, using }: Pick<Turn, "agent" | "kind" | "place" | "using">,
): Remote | undefined {
  if (!remote || kind !== "execute" || place !== "worktree" || using?.via) return undefined;
  const role = agentNamed(settings, agent);
  const stays = isPerson(role) || role.session === "preserve" || keptSession(workspace, agent)?.session.fork;
  return stays ? undefined : remote;
}
