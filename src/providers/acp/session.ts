import type {
  AgentCapabilities,
  ClientContext,
  NewSessionResponse,
  SessionConfigOption,
} from "@agentclientprotocol/sdk";
import type { Outcome } from "../../core/protocol/outcome.ts";
import type { Job } from "./job.ts";

/** The modes in which agents ask before they act. Cursor's `ask` is another thing: it only answers questions. */
const ASKING_MODES = ["default", "approve"];
const CHOICES_SHOWN = 8;

/** Ends the turn with this outcome. */
export class Stop extends Error {
  constructor(readonly outcome: Outcome) {
    super(outcome.kind);
  }
}

/** `models` is what agents sent before the protocol had config options. */
type Opened = NewSessionResponse & { models?: { currentModelId?: string } | null };

export const canResume = (can: AgentCapabilities): boolean => !!(can.sessionCapabilities?.resume || can.loadSession);

export async function openSession(agent: ClientContext, can: AgentCapabilities, job: Job): Promise<Opened> {
  const { command, args, env } = job.server;
  const variables = Object.entries(env).map(([name, value]) => ({ name, value }));
  const place = { cwd: job.cwd, mcpServers: [{ name: "rounds", command, args, env: variables }] };
  if (!job.resume) return agent.request("session/new", place);
  const sessionId = job.resume.id;
  const method = can.sessionCapabilities?.resume ? "session/resume" : "session/load";
  const opened = await agent.request<Partial<Opened> | null>(method, { sessionId, ...place }).catch(() => {
    // Agents have no common error for an unknown session, so assume that. Any other error will recur in a new session.
    throw new Stop({ kind: "lost-session" });
  });
  return { ...opened, sessionId };
}

/** Sets the mode, the model and the effort. Returns the model, if the agent names it. */
export async function configure(agent: ClientContext, session: Opened, job: Job): Promise<string | undefined> {
  const { sessionId, modes, models } = session;
  let options = session.configOptions ?? [];
  const optionFor = (category: string) => options.find((option) => option.category === category);
  const set = async (option: SessionConfigOption, value: string) => {
    const answer = await agent.request("session/set_config_option", { sessionId, configId: option.id, value });
    options = answer.configOptions ?? options;
  };
  const choose = async (key: "model" | "effort", option: SessionConfigOption | undefined, value: string) => {
    const values = option ? valuesOf(option) : [];
    if (option && values.includes(value)) return set(option, value);
    const more = values.length > CHOICES_SHOWN ? ` and ${values.length - CHOICES_SHOWN} more` : "";
    const wayOut = option
      ? `It has ${values.slice(0, CHOICES_SHOWN).join(", ")}${more}.`
      : `Remove \`${key}\` from the role, and set it in the agent's own settings.`;
    throw new Stop({ kind: "unusable", detail: `${job.title} offers no ${key} "${value}". ${wayOut}` });
  };

  const modeOption = optionFor("mode");
  const modeIds = modeOption ? valuesOf(modeOption) : (modes?.availableModes.map(({ id }) => id) ?? []);
  const modeId = modeIds.find((id) => ASKING_MODES.includes(id));
  if (modeId && modeOption) await set(modeOption, modeId);
  else if (modeId && modeId !== modes?.currentModeId) await agent.request("session/set_mode", { sessionId, modeId });

  if (job.model && models && !optionFor("model"))
    await agent.request("session/set_model", { sessionId, modelId: job.model });
  else if (job.model) await choose("model", optionFor("model"), job.model);
  if (job.effort) await choose("effort", optionFor("thought_level"), job.effort);
  return job.model ?? optionFor("model")?.currentValue.toString() ?? models?.currentModelId;
}

const valuesOf = (option: SessionConfigOption): string[] =>
  option.type === "select"
    ? option.options.flatMap((item) => ("options" in item ? item.options : [item])).map(({ value }) => value)
    : [];
