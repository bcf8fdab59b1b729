import { isActive } from "../../core/board/team.ts";
import { EXIT, Failure } from "../../core/protocol/failure.ts";
import { pairRoom, USER } from "../../core/protocol/message/message.ts";
import { readName } from "../../core/protocol/names.ts";
import { isModel } from "../../core/protocol/settings/abilities.ts";
import { setConfigValue, setRoleValue } from "../../core/protocol/settings/edit-settings.ts";
import { grantRule, readGrantRule, type SandboxGrant } from "../../core/protocol/settings/sandbox.ts";
import { cite, oneLine } from "../../core/protocol/text/plain-text.ts";
import { shellWords } from "../../core/protocol/text/shell-words.ts";
import { commandRule, covers, toolOf } from "../../providers/claude/rules.ts";
import { refusal } from "../../providers/start/probe.ts";
import { editSettingsFile } from "../../store/edit-settings-file.ts";
import { sendControl } from "../../store/lock/control.ts";
import { type Agent, agentNamed } from "../../store/settings.ts";
import { readView, type View } from "../../store/view.ts";
import { CONFIG, type Workspace } from "../../store/workspace.ts";
import { launchFor } from "../../turns/launch.ts";
import { type Caller, theUser } from "../caller.ts";
import { send } from "../messages/send.ts";
import { holdingDenials, isGranted } from "../queries/denials.ts";
import { checkedGrant, withGrant } from "./sandbox-grant.ts";

const TOOLS = ["Bash", "Read", "Edit", "Write", "NotebookEdit", "Grep", "Glob", "WebFetch", "WebSearch", "Skill"];

export interface Allowed {
  rule: string;
  /** Relative to the workspace. */
  file: string;
  /** False if it was there already. */
  added: boolean;
}

/** Grants a tool rule to every agent or to the one named, or opens the sandbox for all, from the next turn on. */
export function allow(workspace: Workspace, given: string, name?: string): Allowed {
  const user = theUser(workspace, "allow a tool");
  const view = readView(workspace);
  const agent = name ? agentNamed(view.settings, readName(name)) : undefined;
  const file = agent ? `agents/${agent.folder}/role.md` : CONFIG;
  const grant = readGrantRule(given);
  const { rule, edit } = grant ? sandboxEdit(view, grant, agent) : ruleEdit(view, readRule(given), agent);
  if (!edit) return { rule, file, added: false };

  editSettingsFile(workspace, file, edit);
  tellDenied(view, user, rule, agent?.name);
  sendControl(workspace, { kind: "refresh" });
  return { rule, file, added: true };
}

/** With no `edit`, the file has the rule already. */
interface Change {
  rule: string;
  edit?(text: string): string;
}

function ruleEdit(view: View, rule: string, agent?: Agent): Change {
  const before = (agent ?? view.settings.config).allow;
  if (before.includes(rule)) return { rule };
  const rules = [...before, rule];
  if (!agent) return { rule, edit: (text) => setConfigValue(text, ["allow"], rules) };
  checkFit(view, { ...agent, allow: rules });
  return { rule, edit: (text) => setRoleValue(text, "allow", rules) };
}

function sandboxEdit({ settings }: View, given: SandboxGrant, agent?: Agent): Change {
  if (agent) throw new Failure("The sandbox is the same for all agents and checks. Leave out --agent.", EXIT.usage);
  const grant = checkedGrant(given, settings.config);
  const rule = grantRule(grant);
  if (isGranted(settings, undefined, rule)) return { rule };
  return { rule, edit: (text) => withGrant(text, settings.config, grant) };
}

/** Refuses a rule that can never match, since it would silently grant nothing. */
function readRule(given: string): string {
  const text = given.trim();
  const written = toolOf(text);
  const tool = /^mcp__[\w*-]+$/.test(text) ? text : TOOLS.find((name) => name.toLowerCase() === written.toLowerCase());
  const rest = text.slice(written.length);
  if (tool && /^(\(.*\S.*\))?$/.test(rest)) {
    // Claude Code matches the paths of all writing tools against `Edit` rules only.
    return (rest && ["Write", "NotebookEdit"].includes(tool) ? "Edit" : tool) + rest;
  }
  const guess = text && !tool ? ` For that command: rounds allow ${shellWords([commandRule(text)])}` : "";
  throw new Failure(
    `${cite(text)} is not a rule. A rule is a tool with an optional pattern, such as Bash(npm test *), Edit(docs/**), WebSearch or mcp__server. For the sandbox: Domain(host), Folder(path), Variable(NAME) or Outside(check:name).${guess}`,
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

/** Each agent whose task waits for the rule is told, and the task is retried without costing an attempt. */
function tellDenied({ workspace, preview: { state } }: View, user: Caller, rule: string, only?: string): void {
  const subject = oneLine(`You may now use ${rule}`, 200);
  for (const to of only ? [only] : state.agents.keys()) {
    const met = holdingDenials(state, to).filter((denial) => covers(rule, denial.rule));
    if (met.length === 0 || !isActive(state.team, to)) continue;
    send(workspace, user, { room: pairRoom(to, USER), to, subject });
    for (const ref of new Set(met.map(({ task }) => task)))
      if (state.tasks.get(ref)?.status === "blocked") send(workspace, user, { type: "answer", ref, subject });
  }
}
