import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { liveTurns } from "../../core/board/state.ts";
import { Failure } from "../../core/protocol/failure.ts";
import { readName } from "../../core/protocol/names.ts";
import { readTranscript, type TranscriptEntry } from "../../providers/output/transcript.ts";
import { loadState } from "../../store/journal/history.ts";
import { commitsAbout } from "../../store/journal/journal-index.ts";
import { liveRun } from "../../store/lock/lock.ts";
import { agentNamed, loadSettings } from "../../store/settings.ts";
import type { Workspace } from "../../store/workspace.ts";
import { transcriptPath } from "../../turns/launch.ts";

const POLL_MS = 200;

/** The id of the turn that is named, or of the named agent's latest. */
export function turnNamed(workspace: Workspace, given: string): string {
  const name = readName(given);
  if (/^\d+-.+-[0-9a-f]{8}$/.test(name)) {
    if (commitsAbout(workspace, `turn:${name}`).length > 0) return name;
    throw new Failure(`There is no turn ${name}. See the latest with: rounds log`);
  }
  const agent = agentNamed(loadSettings(workspace), name).name;
  const [turn] = commitsAbout(workspace, `agent:${agent}`, 1)
    .flatMap(({ events }) => events)
    .flatMap((event) => (event.kind === "turn-started" && event.turn.agent === agent ? [event.turn.id] : []));
  if (turn) return turn;
  throw new Failure(`${agent} has not had a turn yet. See why with: rounds status`);
}

/** Passes on a turn's transcript, and with `follow` each new part until the turn is over. */
export async function followTranscript(
  workspace: Workspace,
  turn: string,
  follow: boolean,
  hear: (entries: TranscriptEntry[]) => void,
): Promise<void> {
  const path = transcriptPath(workspace, turn);
  const isLive = (): boolean =>
    !!liveRun(workspace) && liveTurns(loadState(workspace).state).some(({ id }) => id === turn);
  if (!existsSync(path) && !isLive())
    throw new Failure(`Turn ${turn} has no transcript here. Transcripts stay on the machine that ran it.`);
  for (let heard = 0; ; ) {
    const goesOn = follow && isLive();
    const entries = readTranscript(path);
    if (entries.length > heard) hear(entries.slice(heard));
    heard = entries.length;
    if (!goesOn) return;
    await sleep(POLL_MS);
  }
}
