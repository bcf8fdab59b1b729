import { type Commit, changesBoard } from "../board/event.ts";
import { fork, type State } from "../board/state.ts";
import { Failure } from "../protocol/failure.ts";
import { openCache, refreshCache } from "./cache.ts";
import { beginning, catchUp, loadState } from "./history.ts";
import { newestCommits } from "./journal-search.ts";
import type { Workspace } from "./workspace.ts";

/** The states at the start and at the end of a round: the one given, or the last that changed the board. */
export function acrossRound(workspace: Workspace, asked?: number): { round: number; before: State; after: State } {
  const { state: now } = loadState(workspace);
  if (asked !== undefined && asked > now.round)
    throw new Failure(`There is no round ${asked} yet. This is round ${now.round}.`);
  const round = asked ?? lastToChangeBoard(workspace, now);

  const kept = openCache(workspace, "round-start");
  const snapshot = kept && kept.state.round <= round ? kept : beginning();
  catchUp(workspace, snapshot, round);
  // This round only ever moves forward, so the next look replays what has been added since and no more.
  if (asked === undefined) refreshCache(workspace, "round-start", snapshot, snapshot.mark);
  if (round === now.round) return { round, before: snapshot.state, after: now };
  const before = fork(snapshot.state);
  catchUp(workspace, snapshot, round + 1);
  return { round, before, after: snapshot.state };
}

/** A commit that begins a round still belongs to the round before. */
function lastToChangeBoard(workspace: Workspace, now: State): number {
  if (now.round === 1 || now.updatedAt === null) return 1;
  const roundIn = (commits: Commit[]): number | undefined => {
    const change = commits.findLastIndex(({ events }) => events.some(changesBoard));
    const earlier = commits.slice(0, Math.max(0, change)).flatMap(({ events }) => events);
    return earlier.findLast((event) => event.kind === "phase-began")?.round;
  };
  return roundIn(newestCommits(workspace, (commits) => roundIn(commits) !== undefined)) ?? 1;
}
