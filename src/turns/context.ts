import type { State } from "../core/board/state.ts";
import type { Turn } from "../core/board/turn.ts";
import { Failure } from "../core/protocol/failure.ts";
import type { ToolServer } from "../providers/launch.ts";
import type { Recorder } from "../store/journal/recorder.ts";
import { Arrivals } from "../store/rooms/arrivals.ts";
import type { Settings } from "../store/settings.ts";
import { loadSettings } from "../store/settings.ts";
import { Store } from "../store/store.ts";
import type { Workspace } from "../store/workspace.ts";
import type { Repo } from "../system/git/repo.ts";
import { guardKeys, keyReferences } from "./keys.ts";
import type { Remote } from "./remote.ts";
import type { RunEvent } from "./run-event.ts";
import { RunState } from "./run-state.ts";

/** What a turn or a gate needs from whoever runs it. */
export interface Ports {
  /** Unset without git, and in a command that needs none. */
  repo?: Repo;
  emit(event: RunEvent): void;
  /** Workers on other machines. */
  remote?: Remote;
  /** Serves a turn's tools in this process. Unset: each turn starts `rounds mcp`. */
  tools?(workspace: Workspace, turn: Turn): ToolServer;
  /** Validates changed settings, and throws a `Failure` if they must not be used. */
  vet?(changed: Settings): Promise<void>;
  /** Called before a turn edits anything. `folder` has the files that the turn starts from. */
  beforeWork?(turn: Turn, folder: string, signal: AbortSignal): Promise<void>;
}

/** What every step of a turn or a gate is given: the store, this run's caches, and its ports. */
export class Context {
  readonly run = new RunState();

  constructor(
    readonly store: Store,
    readonly ports: Ports,
  ) {}

  get workspace(): Workspace {
    return this.store.workspace;
  }

  get state(): State {
    return this.store.state;
  }

  get settings(): Settings {
    return this.store.settings;
  }

  get repo(): Repo | undefined {
    return this.ports.repo;
  }

  get remote(): Remote | undefined {
    return this.ports.remote;
  }

  readonly emit = (event: RunEvent): void => this.ports.emit(event);

  readonly note = (text: string): void => this.emit({ kind: "note", text });
}

/** A context on the workspace's own files. */
export function contextOnDisk(workspace: Workspace, recorder: Recorder, settings: Settings, ports: Ports): Context {
  const arrivals = new Arrivals(workspace);
  guardKeys(keyReferences(settings));
  const store = new Store(workspace, recorder, settings, {
    settings: settingsReader(workspace, ports),
    messages: (state) => arrivals.scanComplete(state),
    isFolded: (state, room, name) => arrivals.isFolded(state, room, name),
  });
  return new Context(store, ports);
}

/** A half-edited file must not end the run, so an error is reported once and the earlier settings stay. */
function settingsReader(workspace: Workspace, ports: Ports): (current: Settings) => Promise<Settings> {
  let lastFault: string | undefined;
  return async (current) => {
    try {
      const settings = loadSettings(workspace);
      await ports.vet?.(settings);
      guardKeys(keyReferences(settings));
      lastFault = undefined;
      return settings;
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      const text = `${error.message} Until that is mended, the run keeps the earlier settings.`;
      if (lastFault !== error.message) ports.emit({ kind: "note", text });
      lastFault = error.message;
      return current;
    }
  };
}
