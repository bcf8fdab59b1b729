import type { State } from "../board/state.ts";
import type { Material } from "../briefing/material.ts";
import { listFolder, readText } from "../workspace/files.ts";
import { readRoomMessage } from "../workspace/rooms.ts";
import { agentNamed, type Setup } from "../workspace/setup.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** Reads the files that a briefing draws on. */
export function gatherMaterial(workspace: Workspace, setup: Setup, state: State, turn: Material["turn"]): Material {
  const { folder, provider } = agentNamed(setup, turn.agent);
  const notes = listFolder(workspace.path("agents", folder, "knowhow")).map(({ name }) => name);
  return {
    state,
    turn,
    via: provider === "command" || provider === "manual" ? "commands" : "tools",
    checkpoint: readText(workspace.path("agents", folder, "checkpoint.md"))?.trim(),
    knowhow: notes.filter((name) => !name.startsWith(".")),
    memory: readText(workspace.path("memory", "MEMORY.md"))?.trim(),
    checks: setup.config.checks,
    workspace: workspace.root,
    read: (file) => readRoomMessage(workspace, file),
  };
}
