import { MEMORY_INDEX } from "../core/board/memory-index.ts";
import { type State, workOf } from "../core/board/state.ts";
import { findAgent, RECRUITER, taskOfTemp } from "../core/board/team.ts";
import type { Material } from "../core/briefing/material.ts";
import type { Message } from "../core/protocol/message/message.ts";
import { ABILITIES } from "../core/protocol/settings/abilities.ts";
import type { ProviderName } from "../core/protocol/settings/role.ts";
import { entriesOf, roleIn, tried, workflowIn } from "../store/catalogue.ts";
import { readInside } from "../store/inside.ts";
import { commitsAbout } from "../store/journal/journal-index.ts";
import { readRoomMessage } from "../store/rooms/rooms.ts";
import { agentNamed, type Settings } from "../store/settings.ts";
import type { Workspace } from "../store/workspace.ts";
import { listFolder } from "../system/files/files.ts";
import { isInGit } from "../system/git/is-in-git.ts";
import { namedDocuments } from "./named-documents.ts";

/** Reads the files that a briefing draws on. */
export function gatherMaterial(
  workspace: Workspace,
  settings: Settings,
  state: State,
  turn: Material["turn"],
  runsOn?: ProviderName,
): Material {
  const { folder, provider } = agentNamed(settings, turn.agent);
  const notes = listFolder(workspace.path("agents", folder, "knowhow")).map(({ name }) => name);
  const checkpointOf = (name: string): string | undefined => {
    const task = taskOfTemp(settings.team, name);
    if (task) return workOf(state, task).checkpoint;
    const agent = findAgent(settings.agents, name);
    return agent && readInside(workspace, `agents/${agent.folder}/checkpoint.md`)?.trim();
  };
  const messages = new Map<string, Message | undefined>();
  return {
    state,
    turn,
    via: ABILITIES[runsOn ?? provider].reportsBy,
    checkpoint: checkpointOf(turn.agent),
    named: namedDocuments(workspace.project, state, turn.task),
    knowhow: notes.filter((name) => !name.startsWith(".")),
    memory: readInside(workspace, MEMORY_INDEX),
    onOffer: turn.agent === RECRUITER ? onOffer(workspace) : undefined,
    checks: settings.config.checks,
    workspace: workspace.root,
    reportsOn: (id) =>
      commitsAbout(workspace, `task:${id}`)
        .flatMap(({ events }) => events)
        .flatMap((event) => (event.kind === "task-reported" && event.id === id && event.summary) || []),
    read(file) {
      // Cache the messages, as a turn's mail is laid out twice: for the journal and for the briefing.
      if (!messages.has(file)) messages.set(file, readRoomMessage(workspace, file));
      return messages.get(file);
    },
  };
}

function onOffer(workspace: Workspace): Material["onOffer"] {
  const presets = entriesOf(workspace, "preset").flatMap((entry) => {
    const role = tried(entry, roleIn);
    return typeof role === "string" ? [] : { name: entry.name, description: role.description };
  });
  const workflows = entriesOf(workspace, "workflow").flatMap((entry) => {
    const workflow = tried(entry, workflowIn);
    if (typeof workflow === "string" || (workflow.isolate && !isInGit(workspace.project))) return [];
    return { name: entry.name, description: workflow.description };
  });
  return { presets, workflows };
}
