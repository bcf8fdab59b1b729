import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { programOf } from "../../core/protocol/settings/model-choice.ts";
import { shellWords } from "../../core/protocol/text/shell-words.ts";
import { packageRoot } from "../../installation.ts";
import { digest } from "../../system/files/digest.ts";
import { denialOf, permittedCommands, unsandboxedFault } from "../access/shell-rules.ts";
import { userServers } from "../access/uses.ts";
import type { Launch } from "../launch.ts";
import { parseJson } from "../output/json.ts";
import type { Command, Provider, ProviderEvent, Reader } from "../provider.ts";
import type { Extras } from "../start/extras.ts";
import { mcpServer } from "../start/mcp-server.ts";
import { withSkills } from "../start/skills.ts";
import type { ClientEvent, Job } from "./job.ts";
import { askFirst } from "./known-agents.ts";

/** What a command may begin with that is no program. */
const SHELL_WORDS = ["exec", "cd", "export", "source"];

/** Any agent that speaks the Agent Client Protocol. `client.ts` does the talking, in a process of its own. */
export const acp: Provider = {
  probe(role, { PATH = "" }) {
    const program = /^[\w-]+(?= |$)/.exec(role?.command?.trim() ?? "")?.[0];
    const isThere = (name: string) => PATH.split(delimiter).some((folder) => existsSync(join(folder, name)));
    if (program && !SHELL_WORDS.includes(program) && !isThere(program))
      return { kind: "unusable", detail: `\`${program}\` was not found. Install it, or give its path in \`command\`.` };
    return {
      kind: "ready",
      payer: "unknown",
      note: "the dollar limit holds for an ACP agent only if it reports its cost",
    };
  },
  refusal(launch) {
    if (!launch.role.command?.trim()) return "provider acp needs the agent's command, as in `command: opencode acp`.";
    if (launch.role.session === "preserve")
      return "provider acp cannot take a session to another work folder. Remove `session: preserve` from the role.";
    return unsandboxedFault(launch);
  },
  command: (launch, _mode, extras) => acpCommand(launch, extras),
  reader: acpReader,
};

function acpCommand(launch: Launch, extras: Extras): Command {
  const { role, cwd, permissions } = launch;
  // An agent may go on in the folder where its session began.
  const resume = launch.resume?.cwd === cwd ? launch.resume : undefined;
  const instructions = withSkills(launch);
  const asking = askFirst(launch, { ...process.env, ...extras.env });
  const job: Job = {
    title: programOf(role),
    cwd,
    // The protocol has no system prompt, so the instructions go in the opening message.
    prompt: resume?.instructions === digest(instructions) ? [launch.prompt] : [`${instructions}\n\n`, launch.prompt],
    resume,
    model: role.model,
    effort: role.effort,
    server: mcpServer(launch),
    budgetUsd: launch.budget.usd,
    rules: {
      level: permissions,
      cwd,
      readable: [...launch.protect, launch.project ?? cwd],
      protect: launch.protect,
      commands: launch.allow.includes("Bash") ? "any" : permittedCommands(launch),
      web: launch.uses.includes("web"),
      servers: userServers(launch),
    },
  };
  const line = `${role.command?.trim()} ${shellWords([...asking.args, ...extras.args])}`.trimEnd();
  return {
    file: process.execPath,
    args: [join(packageRoot, "dist", "acp-client.cjs"), line],
    env: asking.env,
    input: JSON.stringify(job),
    files: asking.files,
  };
}

function acpReader(launch: Launch): Reader {
  let openCalls = 0;
  const read = (event: ClientEvent): ProviderEvent => {
    if (event.kind === "tool-call") openCalls++;
    if (event.kind === "tool-result") openCalls--;
    if (event.kind === "session") return { ...event, cwd: launch.cwd, instructions: digest(withSkills(launch)) };
    if (event.kind !== "refused") return event;
    return { kind: "denied", denial: denialOf(launch, event.tool, event.input, event.edit) };
  };
  return {
    line: (line) => [parseJson<ClientEvent>(line) ?? []].flat().map(read),
    // Agents retry failed requests silently and without limit, so silence may mean an outage.
    end: (_code, _errors, silent) =>
      silent && openCalls === 0
        ? [
            {
              kind: "outcome",
              outcome: { kind: "overload", detail: `${programOf(launch.role)} got no answer from its model` },
            },
          ]
        : [],
  };
}
