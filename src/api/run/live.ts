import { rmSync } from "node:fs";
import type { Spend } from "../../core/protocol/outcome.ts";
import { ABILITIES } from "../../core/protocol/settings/abilities.ts";
import type { Limits } from "../../core/schedule/situation.ts";
import { liveRun } from "../../store/lock/lock.ts";
import type { Workspace } from "../../store/workspace.ts";
import { ifPossible, readJson, writeJson } from "../../system/files/files.ts";
import type { Hold, RunEvent } from "../../turns/run-event.ts";

const WRITE_EVERY_MS = 200;

/** What a live run knows beyond the journal. */
export interface Live {
  pid: number;
  limits?: Limits;
  /** Whether new goals go to branches, and what those do about uncommitted changes. */
  isolated?: boolean;
  changes?: "take" | "leave";
  /** Whether it follows pull requests. */
  watches?: boolean;
  /** Whether dollars are what the API would have cost, and not what is paid. */
  subscription?: boolean;
  /** By turn. */
  progress: Record<string, { activity: string; at: number; spend: Spend; worker?: string; queued?: boolean }>;
  /** The checks and set-ups that are running. */
  botBusy: string[];
  /** When each of those started, in the same order. */
  botBusySince?: number[];
  holds?: Record<string, Hold>;
  /** Set while it sleeps with nothing going on. */
  waitsFor?: Extract<RunEvent, { kind: "waiting" }>["for"];
}

const livePath = (workspace: Workspace): string => workspace.local("live.json");

export function readLive(workspace: Workspace): Live | undefined {
  const pid = liveRun(workspace)?.pid;
  const live = readJson<Live>(livePath(workspace));
  return pid === undefined ? undefined : live?.pid === pid ? live : { pid, progress: {}, botBusy: [] };
}

/** Keeps `live` up to date from a run's events, and on disk for other processes. */
export function trackLive(workspace: Workspace): { live: Live; hear(event: RunEvent): void; close(): void } {
  const live: Live = { pid: process.pid, progress: {}, botBusy: [] };
  let timer: NodeJS.Timeout | undefined;
  const write = (): void => {
    clearTimeout(timer);
    timer = undefined;
    // Ignore write errors. The next journal write reports a full disk, where the run can stop cleanly.
    ifPossible(() => writeJson(livePath(workspace), live));
  };
  const hear = (event: RunEvent): void => {
    if (event.kind === "terms") {
      live.limits = event.limits;
      // The dollars count as billed if an API key pays for any of them.
      if (ABILITIES[event.provider].reportsDollars)
        live.subscription = live.subscription !== false && event.payer === "subscription";
    } else if (event.kind === "held") live.holds = event.holds;
    else if (event.kind === "waiting") live.waitsFor = event.for;
    else if (event.kind === "progress") {
      const { turn, progress, worker, queued } = event;
      live.progress[turn.id] = { activity: progress.activity, at: Date.now(), spend: progress.spend, worker, queued };
    } else if (event.kind === "bot-busy") {
      const { botBusy, botBusySince = [] } = live;
      const index = botBusy.indexOf(event.label);
      live.botBusy = event.busy ? [...botBusy, event.label] : botBusy.toSpliced(index, 1);
      live.botBusySince = event.busy ? [...botBusySince, Date.now()] : botBusySince.toSpliced(index, 1);
    } else if (event.kind === "committed") {
      for (const ended of event.commit.events) if (ended.kind === "turn-ended") delete live.progress[ended.id];
      if (!live.waitsFor) return;
      live.waitsFor = undefined;
    } else return;
    // Only what a turn streams is throttled. A command that the run has acknowledged must find its effect on disk.
    if (event.kind === "progress") timer ??= setTimeout(write, WRITE_EVERY_MS);
    else write();
  };
  const close = (): void => {
    clearTimeout(timer);
    rmSync(livePath(workspace), { force: true });
  };
  return { live, hear, close };
}
