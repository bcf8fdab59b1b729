import { MEMORY_INDEX } from "../../board/memory-index.ts";
import { type State, workOf } from "../../board/state.ts";
import { findAgent, RECRUITER, taskOfTemp } from "../../board/team.ts";
import type { Material } from "../../briefing/material.ts";
import type { Message } from "../../protocol/message/message.ts";
import { entriesOf, isInGit, roleIn, tried, workflowIn } from "../../workspace/catalogue.ts";
import { listFolder } from "../../workspace/files/files.ts";
import { readInside } from "../../workspace/files/inside.ts";
import { readRoomMessage } from "../../workspace/rooms/rooms.ts";
import { agentNamed, type Setup } from "../../workspace/setup.ts";
import type { Workspace } from "../../workspace/workspace.ts";

/** Reads the files that a briefing draws on. */
export function gatherMaterial(workspace: Workspace, setup: Setup, state: State, turn: Material["turn"]): Material {
  const { folder, provider } = agentNamed(setup, turn.agent);
  const notes = listFolder(workspace.path("agents", folder, "knowhow")).map(({ name }) => name);
  const checkpointOf = (name: string): string | undefined => {
    const task = taskOfTemp(setup.team, name);
    if (task) return workOf(state, task).checkpoint;
    const agent = findAgent(setup.agents, name);
    return agent && readInside(workspace, `agents/${agent.folder}/checkpoint.md`)?.trim();
  };
  const messages = new Map<string, Message | undefined>();
  const { handoff } = workOf(state, turn.task ?? "");
  return {
    state,
    turn,
    via: provider === "command" || provider === "manual" ? "commands" : "tools",
    checkpoint: checkpointOf(turn.agent),
    giversCheckpoint: handoff && checkpointOf(handoff.from),
    knowhow: notes.filter((name) => !name.startsWith(".")),
    memory: readInside(workspace, MEMORY_INDEX),
    onOffer: turn.agent === RECRUITER ? onOffer(workspace) : undefined,
    checks: setup.config.checks,
    workspace: workspace.root,
    read(file) {
      // A turn's mail is laid out twice: for the journal, and for the briefing.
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
