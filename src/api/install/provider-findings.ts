import { RECRUITER, staffOf } from "../../core/board/team.ts";
import { isModel } from "../../core/protocol/settings/abilities.ts";
import { viaName } from "../../core/protocol/settings/model-choice.ts";
import { Readiness } from "../../engine/start/readiness.ts";
import type { Probe } from "../../providers/launch.ts";
import { agentNamed, type Settings } from "../../store/settings.ts";
import type { Workspace } from "../../store/workspace.ts";
import type { Finding } from "./doctor.ts";

const PAYERS = { "api-key": "an API key pays", subscription: "a subscription pays", none: "nothing to pay" };

type Said = Omit<Finding, "subject">;

/** Each provider that the team uses, and each agent that its provider would refuse. */
export async function providerFindings(workspace: Workspace, settings: Settings, trusted: boolean): Promise<Finding[]> {
  const readiness = new Readiness(workspace);
  const names = staffOf(settings.team).length > 0 ? staffOf(settings.team) : [RECRUITER];
  const agents = settings.agents.filter(({ name }) => names.includes(name));
  const refused = new Map(agents.map(({ name }) => [name, readiness.refusal(settings, name)]));

  const examine = async (name: string): Promise<Said[]> => {
    const { provider, env } = agentNamed(settings, name);
    if (!isModel({ provider })) return [];
    const own = settings.config.providers[provider];
    // An unconfirmed `path` or `env` could make the probe run a program from the workspace.
    if (!trusted && (own?.path || Object.keys({ ...own?.env, ...env }).length > 0))
      return [{ verdict: "note", text: "not checked until you have confirmed the workspace's commands" }];
    const found = await readiness.probe(settings, name);
    return found.kind === "unusable" && found.detail === refused.get(name) ? [] : said(found);
  };

  const results = await Promise.all(agents.map(async (agent) => ({ ...agent, said: await examine(agent.name) })));
  const findings = [...new Set(agents.map(({ provider }) => provider))].flatMap((provider) => {
    const users = results.filter((result) => result.provider === provider && result.said.length > 0);
    const distinct = new Map(users.flatMap((user) => user.said).map((one) => [one.text, one]));
    return [...distinct.values()].map((one) => {
      const alike = users.filter((user) => user.said.some(({ text }) => text === one.text)).map(({ name }) => name);
      return { subject: alike.length === users.length ? provider : `${provider} (${alike.join(", ")})`, ...one };
    });
  });
  const refusals = [...refused].flatMap(([subject, text]): Finding[] =>
    text ? [{ subject, verdict: "fault", text }] : [],
  );
  // A `fallback` or `escalate` entry may set its own program or variables, so it needs confirming too.
  const unused = await Promise.all(
    (trusted ? agents : []).map(async ({ name }) =>
      (await readiness.alternativeFaults(settings, name)).map(
        ({ via, fault }): Finding => ({
          subject: name,
          verdict: "fault",
          text: `${viaName(via)} will not be used: ${fault}`,
        }),
      ),
    ),
  );
  return [...findings, ...refusals, ...unused.flat()];
}

function said(found: Probe): Said[] {
  if (found.kind === "unusable") return [{ verdict: "fault", text: found.detail }];
  if (found.payer === "unknown")
    return [{ verdict: "note", text: `found; its login shows at the first turn, and ${found.note}` }];
  const { version = "an unknown version", tested, note } = found;
  const login = `logged in, ${PAYERS[found.payer]}`;
  const status: Said =
    version === tested
      ? { verdict: "ok", text: `${version} (the tested version), ${login}` }
      : { verdict: "note", text: `${version} (rounds was tested with ${tested}), ${login}` };
  return note ? [status, { verdict: "note", text: note }] : [status];
}
