import { isPerson } from "../../core/protocol/settings/abilities.ts";
import type { Probe } from "../../providers/launch.ts";
import { probe, refusal } from "../../providers/start/probe.ts";
import { agentNamed, type Settings } from "../../store/settings.ts";
import type { Workspace } from "../../store/workspace.ts";
import { launchFor } from "../../turns/launch.ts";
import { providerSettings } from "../../turns/provider-settings.ts";
import { withSession } from "../../turns/sessions.ts";

/** Whether agents can take a turn, found without a model request. A CLI is asked once for each way that it is set up. */
export class Readiness {
  private readonly probes = new Map<string, Promise<Probe>>();

  constructor(private readonly workspace: Workspace) {}

  async of(settings: Settings, agent: string): Promise<Probe> {
    const detail = this.refusal(settings, agent);
    return detail ? { kind: "unusable", detail } : this.probe(settings, agent);
  }

  /** What the provider cannot do of the agent's role. It starts no process. */
  refusal(settings: Settings, agent: string): string | undefined {
    if (isPerson(agentNamed(settings, agent))) return undefined;
    const { workspace } = this;
    const turn = { agent, kind: "execute" } as const;
    return refusal(withSession(workspace, launchFor(workspace, settings, turn, workspace.project, "")));
  }

  /** Whether its CLI is installed and logged in. */
  probe(settings: Settings, agent: string): Promise<Probe> {
    const role = agentNamed(settings, agent);
    const provider = providerSettings(this.workspace, settings.config, role.provider);
    return probe(role.provider, provider, role, this.probes);
  }
}
