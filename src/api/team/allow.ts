import { existsSync, realpathSync } from "node:fs";
import { EXIT, Failure } from "../../core/protocol/failure.ts";
import { pairRoom, USER } from "../../core/protocol/message/message.ts";
import { readName } from "../../core/protocol/names.ts";
import { isModel } from "../../core/protocol/settings/abilities.ts";
import { setConfigValue, setRoleValue } from "../../core/protocol/settings/edit-settings.ts";
import { cite, oneLine } from "../../core/protocol/text/plain-text.ts";
import { shellWords } from "../../core/protocol/text/shell-words.ts";
import { agendaOf } from "../../core/schedule/agenda.ts";
import { commandRule, covers, toolOf } from "../../providers/claude/rules.ts";
import { refusal } from "../../providers/start/probe.ts";
import { sendControl } from "../../store/lock/control.ts";
import { type Agent, agentNamed } from "../../store/settings.ts";
import { readView, type View } from "../../store/view.ts";
import { CONFIG, type Workspace } from "../../store/workspace.ts";
import { readText, replaceFile } from "../../system/files/files.ts";
import { launchFor } from "../../turns/launch.ts";
import { type Caller, theUser } from "../caller.ts";
import { send } from "../messages/send.ts";

const TOOLS = ["Bash", "Read", "Edit", "Write", "NotebookEdit", "Grep", "Glob", "WebFetch", "WebSearch", "Skill"];

export interface Allowed {
  rule: string;
  /** Relative to the workspace. */
  file: string;
  /** False if it was there already. */
  added: boolean;
}

/** Grants a tool rule to every agent, or to the one named, from the next turn on. */
export function allow(workspace: Workspace, given: string, name?: string): Allowed {
  const user = theUser(workspace, "allow a tool");
  const rule = readRule(given);
  const view = readView(workspace);
  const agent = name ? agentNamed(view.settings, readName(name)) : undefined;
  const file = agent ? `agents/${agent.folder}/role.md` : CONFIG;
  const before = (agent ?? view.settings.config).allow;
  if (before.includes(rule)) return { rule, file, added: false };

  const rules = [...before, rule];
  if (agent) checkFit(view, { ...agent, allow: rules });
  const path = existsSync(workspace.path(file)) ? realpathSync(workspace.path(file)) : workspace.path(file);
  const text = readText(path) ?? "";
  replaceFile(path, agent ? setRoleValue(text, "allow", rules) : setConfigValue(text, ["allow"], rules));
  wakeDenied(view, user, rule, agent?.name);
  sendControl(workspace, { kind: "refresh" });
  return { rule, file, added: true };
}

/** A rule that matches nothing fails in silence, so one that cannot match is refused here. */
function readRule(given: string): string {
  const text = given.trim();
  const written = toolOf(text);
  const tool = /^mcp__[\w*-]+$/.test(text) ? text : TOOLS.find((name) => name.toLowerCase() === written.toLowerCase());
  const rest = text.slice(written.length);
  if (tool && /^(\(.*\S.*\))?$/.test(rest)) {
    // Claude Code looks for a file tool's path under Edit alone.
    return (rest && ["Write", "NotebookEdit"].includes(tool) ? "Edit" : tool) + rest;
  }
  const guess = text && !tool ? ` For that command: rounds allow ${shellWords([commandRule(text)])}` : "";
  throw new Failure(
    `${cite(text)} is not a rule. A rule is a tool with an optional pattern, such as Bash(npm test *), Edit(docs/**), WebSearch or mcp__server.${guess}`,
    EXIT.usage,
  );
}

function checkFit({ workspace, settings }: View, agent: Agent): void {
  if (!isModel(agent)) throw new Failure(`${agent.name}'s provider is ${agent.provider}, which no rule limits.`);
  const turn = { agent: agent.name, kind: "execute" } as const;
  const refused = refusal(launchFor(workspace, { ...settings, agents: [agent] }, turn, workspace.project, ""));
  if (refused)
    throw new Failure(`Nothing was changed. With that rule, ${agent.name} could not take a turn: ${refused}`);
}

/** A task that got nowhere for want of the rule is tried again at no attempt. */
function wakeDenied({ workspace, preview: { state } }: View, user: Caller, rule: string, only?: string): void {
  for (const to of new Set(agendaOf(state).sleeping.map(({ assignee }) => assignee))) {
    const wasDenied = state.agents.get(to)?.denied.some((denial) => denial.rule && covers(rule, denial.rule));
    if (wasDenied && (only ?? to) === to)
      send(workspace, user, { room: pairRoom(to, USER), to, subject: oneLine(`You may now use ${rule}`, 200) });
  }
}
