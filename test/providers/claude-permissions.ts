import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { edit, read, shell, write } from "../support/scripted-model.ts";
import { put, stage } from "./stage.ts";

export const userSettings = (at, settings) => put(join(at.home, ".claude", "settings.json"), settings);

export const skill = (name, more = "") =>
  `---\nname: ${name}\ndescription: all about ${name}\n${more}---\nThe way of ${name}.`;

export function workspaceIsSafeIn(folder) {
  test(`no tool writes the workspace in ${folder}`, async () => {
    const at = await stage("claude", { folder });
    const board = join(at.workspace, "tasks", "board.yaml");
    symlinkSync(at.workspace, at.path("link"));
    const writes = [edit(board, "[]", "[1]"), write(at.path("link/new"), "x"), shell("touch system-agents/new")];

    const result = await at.run([read(board), [...writes, write(at.path("free"), "x")]], { allow: ["Edit"] });

    expect(readFileSync(board, "utf8")).toBe("tasks: []\n");
    expect([at.has("system-agents/new"), at.has("free")]).toEqual([false, true]);
    expect(result.denied[0]).toEqual({ call: "Edit system-agents/tasks/board.yaml", edit: true });
  });
}
