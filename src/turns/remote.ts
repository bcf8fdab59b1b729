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
  /** Has a turn taken. Its edits are then in the site and its messages in the rooms, as after a turn taken here. */
  converse(job: TurnJob, workFolder: WorkFolder, prompt: string): Promise<Conversation>;
  /** The same for a turn that a killed run left there, which it stops. Nothing if the turn was not there. */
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

/** Who takes a turn, unless this machine does. Only work on a branch and on the role's own model can travel, and no session that has to be resumed. */
export function remoteFor(
  { remote, settings, workspace }: Context,
  { agent, kind, place, using }: Pick<Turn, "agent" | "kind" | "place" | "using">,
): Remote | undefined {
  if (!remote || kind !== "execute" || place !== "worktree" || using?.via) return undefined;
  const role = agentNamed(settings, agent);
  const stays = isPerson(role) || role.session === "preserve" || keptSession(workspace, agent)?.session.fork;
  return stays ? undefined : remote;
}
