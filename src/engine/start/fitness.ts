import type { Probe } from "../../providers/launch.ts";
import { probe, refusal } from "../../providers/start/probe.ts";
import { agentNamed, type Setup } from "../../workspace/setup.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { launchFor } from "../turn/launch.ts";
import { providerSettings } from "../turn/provider-settings.ts";
import { withSession } from "../turn/sessions.ts";

/** Whether agents can take a turn, found without a model request. A CLI is asked once for each way that it is set up. */
export class Fitness {
  private readonly probes = new Map<string, Promise<Probe>>();

  constructor(private readonly workspace: Workspace) {}

  async of(setup: Setup, agent: string): Promise<Probe> {
    const detail = this.refusal(setup, agent);
    return detail ? { kind: "unusable", detail } : this.probe(setup, agent);
  }

  /** What the provider cannot do of the agent's role. It starts no process. */
  refusal(setup: Setup, agent: string): string | undefined {
    if (agentNamed(setup, agent).provider === "manual") return undefined;
    const { workspace } = this;
    const turn = { agent, kind: "execute" } as const;
    return refusal(withSession(workspace, launchFor(workspace, setup, turn, workspace.project, "")));
  }

  /** Whether its CLI is installed and logged in. */
  probe(setup: Setup, agent: string): Promise<Probe> {
    const role = agentNamed(setup, agent);
    const settings = providerSettings(this.workspace, setup.config, role.provider);
    return probe(role.provider, settings, role, this.probes);
  }
}
