import { ABILITIES, isPerson } from "../../core/protocol/settings/abilities.ts";
import { choiceOf, viasOf } from "../../core/protocol/settings/model-choice.ts";
import type { Role, Via } from "../../core/protocol/settings/role.ts";
import { mayBeBilled, type Probe } from "../../providers/launch.ts";
import { probe, refusal } from "../../providers/start/probe.ts";
import { agentNamed, type Settings } from "../../store/settings.ts";
import type { Workspace } from "../../store/workspace.ts";
import { isSecretName } from "../../system/secrets/secret-values.ts";
import { launchFor } from "../../turns/launch.ts";
import { permissionsOf } from "../../turns/permissions.ts";
import { providerSettings } from "../../turns/provider-settings.ts";
import { roleFor } from "../../turns/role-for.ts";
import { withSession } from "../../turns/sessions.ts";

/** Whether agents can take a turn, found without a model request. A CLI is asked once for each way that it is set up. */
export class Readiness {
  private readonly probes = new Map<string, Promise<Probe>>();

  constructor(private readonly workspace: Workspace) {}

  async of(settings: Settings, agent: string, via?: Via): Promise<Probe> {
    const detail = this.refusal(settings, agent, via);
    return detail ? { kind: "unusable", detail } : this.probe(settings, agent, via);
  }

  /** The entries of an agent's `fallback` and `escalate` that cannot run, or must not, each with the way out. */
  async alternativeFaults(settings: Settings, agent: string): Promise<{ via: Via; fault: string }[]> {
    const role = agentNamed(settings, agent);
    const faults = await Promise.all(
      viasOf(role).map(async (via) => {
        const fault = await this.faultOf(settings, role, via);
        return fault ? [{ via, fault }] : [];
      }),
    );
    return faults.flat();
  }

  private async faultOf(settings: Settings, role: Role, via: Via): Promise<string | undefined> {
    const { provider = role.provider, permissions, paid, env } = role[via.list][via.index] ?? {};
    const level = permissions ?? permissionsOf(role, settings.config);
    if (!permissions && level === "sandbox" && !ABILITIES[provider].sandbox)
      return `${role.name} works in the sandbox, and provider ${provider} has none. To let it work without, add \`permissions: edit\` to that entry.`;
    const [own, found] = await Promise.all([this.probe(settings, role.name), this.of(settings, role.name, via)]);
    if (found.kind === "unusable") return found.detail;
    const billedAlready = own.kind === "ready" && mayBeBilled(own.payer);
    if (billedAlready || !mayBeBilled(found.payer) || (paid ?? Object.keys(env ?? {}).some(isSecretName)))
      return undefined;
    const billed = found.payer === "api-key" ? "an API key would pay for it" : "it may be billed";
    return `${billed}, and a subscription pays for ${role.name}'s own model. To allow that, add \`paid: true\` to that entry.`;
  }

  /** What the provider cannot do of the agent's role. It starts no process. */
  refusal(settings: Settings, agent: string, via?: Via): string | undefined {
    if (isPerson(agentNamed(settings, agent))) return undefined;
    const { workspace } = this;
    const turn = { agent, kind: "execute", using: choiceOf(roleFor(settings, agent, via)) } as const;
    return refusal(withSession(workspace, launchFor(workspace, settings, turn, workspace.project, "")));
  }

  /** Whether its CLI is installed and logged in. */
  probe(settings: Settings, agent: string, via?: Via): Promise<Probe> {
    const role = roleFor(settings, agent, via);
    const provider = providerSettings(this.workspace, settings.config, role.provider);
    return probe(role.provider, provider, role, this.probes);
  }
}
