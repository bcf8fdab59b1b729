import { builtInPlugins } from "../../api/plugins/candidate.ts";
import { loadState } from "../../store/journal/history.ts";
import { readPlugins } from "../../store/plugins.ts";
import { listRooms } from "../../store/rooms/rooms.ts";
import { loadSettings } from "../../store/settings.ts";
import { findWorkspace } from "../../store/workspace.ts";
import { listFolder } from "../../system/files/files.ts";

/** By the name of the argument or option that takes them. `given` are the arguments before it. */
const NAMES: Record<string, (given: string[]) => string[]> = {
  "agent as to assignee reports-to": () =>
    loadSettings(findWorkspace()).agents.flatMap(({ name, status }) => (status === "retired" ? [] : name)),
  "id ref task depends-on parent": () => {
    const { tasks, requests } = loadState(findWorkspace()).state;
    return [...requests.keys(), ...tasks.keys()];
  },
  room: () => listRooms(findWorkspace()),
  workflow: () =>
    listFolder(findWorkspace().path("bot", "workflows")).flatMap(({ name }) => /^(.*)\.ya?ml$/.exec(name)?.[1] ?? []),
  plugins: () => [...builtInPlugins().keys()],
  plugin: () => readPlugins(findWorkspace()).plugins.map(({ name }) => name),
  command: ([plugin]) =>
    Object.keys(readPlugins(findWorkspace()).plugins.find(({ name }) => name === plugin)?.commands ?? {}),
};

/** Outside a workspace, or in one that cannot be read, there are none. */
export function namesFor(kind: string, given: string[] = []): string[] {
  try {
    return Object.entries(NAMES).flatMap(([kinds, names]) => (kinds.split(" ").includes(kind) ? names(given) : []));
  } catch {
    return [];
  }
}
