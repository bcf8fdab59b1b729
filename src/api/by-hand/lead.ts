import { MEMORY_INDEX } from "../../core/board/memory-index.ts";
import { isActive, RECRUITER, topLeads } from "../../core/board/team.ts";
import leadInstructions from "../../core/briefing/lead.md?raw";
import { memorySection } from "../../core/briefing/memory-section.ts";
import { quote, section } from "../../core/briefing/quote.ts";
import { EXIT, Failure } from "../../core/protocol/failure.ts";
import { ABILITIES } from "../../core/protocol/settings/abilities.ts";
import { openInteractive } from "../../providers/start/interactive.ts";
import { readInside } from "../../store/inside.ts";
import type { Agent, Settings } from "../../store/settings.ts";
import { readView } from "../../store/view.ts";
import type { Workspace } from "../../store/workspace.ts";
import { launchFor } from "../../turns/launch.ts";
import { keptSession, storeSession } from "../../turns/sessions.ts";
import { refuseUnconfirmed } from "../run/consent.ts";
import { memberNamed } from "../team/agents.ts";

/** Commands that the session may run without a prompt. Anything that starts spending or loses data needs approval. */
const UNASKED = [
  ...["status", "board", "log", "inbox", "task show", "workflow", "memory list", "memory show", "agent list"],
  ...["agent presets", "config set", "agent add", "agent bench", "agent wake", "stop"],
].flatMap((command) => [`Bash(rounds ${command})`, `Bash(rounds ${command} *)`]);

/** The agent that the user talks to: the one named, the one top-level lead, or else the recruiter. */
export function hostOf(settings: Settings, name?: string): Agent {
  const leads = topLeads(settings.team);
  if (!name && leads.length > 1)
    throw new Failure(
      `There are several leads: ${leads.join(", ")}. Name one, as in: rounds lead ${leads[0]}`,
      EXIT.usage,
    );
  const chosen = name ?? leads[0] ?? ["lead", RECRUITER].find((usual) => isActive(settings.team, usual));
  if (!chosen) throw new Failure("There is no lead to talk to. Add one with: rounds agent add lead");
  const host = memberNamed(settings, chosen);
  if (host.status !== "active")
    throw new Failure(`${host.name} is not active. Bring it back with: rounds agent wake ${host.name}`);
  if (ABILITIES[host.provider].interactive) return host;
  throw new Failure(
    `${host.name} is a ${host.provider} agent, and has no CLI to talk to. Name another: rounds lead NAME`,
  );
}

/**
 * Returns a function that opens the host's CLI, given the text of `rounds status`. Set-up errors are thrown first,
 * before any run starts. The session is separate from the host's own turns, which continue meanwhile.
 */
export function leadSession(workspace: Workspace, host: Agent, resume: boolean): (status: string) => Promise<number> {
  const key = `${host.name}.lead`;
  const kept = resume ? keptSession(workspace, key) : undefined;
  if (resume && kept?.provider !== host.provider)
    throw new Failure(`There is no earlier session with ${host.name} to continue. Leave out --continue.`);

  return async (status) => {
    const { settings, preview } = readView(workspace);
    await refuseUnconfirmed(workspace, settings);
    const turn = { agent: host.name, kind: "plan" } as const;
    const memory = readInside(workspace, MEMORY_INDEX);
    const prompt = [
      "# The user has opened a session with you",
      section("rounds status", quote(status)),
      memorySection({ state: preview.state, memory, workspace: workspace.root }),
      "Say in three lines at most how things stand and what waits for the user. Then wait for them.",
    ];
    const { exitCode, session } = await openInteractive({
      ...launchFor(workspace, settings, turn, workspace.project, ""),
      prompt: prompt.filter(Boolean).join("\n\n"),
      scratch: workspace.local("agents", key),
      instructions: `# You are ${host.name}, and you run the team for the user\n${leadInstructions}`,
      allow: UNASKED,
      // No sandbox: its `rounds` commands write to the workspace and must see the run's process.
      sandbox: undefined,
      resume: kept?.session,
    });
    const { provider } = host;
    if (session)
      storeSession(workspace, key, { session, provider, digest: "", cwd: workspace.project, at: Date.now() });
    return exitCode;
  };
}
