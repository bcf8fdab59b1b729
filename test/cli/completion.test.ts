import { expect, test } from "vitest";
import { project, script } from "../support/project.ts";

test("Bash completes commands, options, their choices and the workspace's names", async () => {
  const p = await project({ agents: { alice: script("true") } });
  await p.ok("task", "add", "Work");
  await p.ok("plugin", "add", "discord-huddle");
  p.write("system-agents/chatrooms/$(touch x)/.gitkeep", "");
  const line = `eval "$(rounds completion)"; COMP_WORDS=(rounds "$@"); COMP_CWORD=$#; _rounds; echo "\${COMPREPLY[*]}"`;
  for (const [typed, offered] of [
    ["un", "undo uninstall"],
    ["plugin r", "remove run"],
    ["update --a", "--apply"],
    ["init --skills-global o", "overwrite off"],
    ["init --skills-global = b", "backup"],
    ["tell al", "alice"],
    ["task show ", "T-001"],
    ["task add Title --assignee al", "alice"],
    ["plugin run discord-huddle ", "sync note"],
    ["send ", "general"],
    ["completion ", "bash zsh fish"],
    ["completion --w", "--workspace"],
    ["init --dest ", ""],
  ]) {
    const { all } = await p.exec("bash", ["-c", line, "bash", ...typed.split(" ")]);
    expect([typed, all]).toEqual([typed, offered]);
  }
  const outside = await p.start(["completion", "--words", "--", "tell", ""], { cwd: p.home });
  expect([outside.exitCode, outside.all]).toEqual([0, ""]);
  expect((await p.rounds("completion", "csh")).stderr).toContain("Name one of: bash, zsh, fish.");
});
