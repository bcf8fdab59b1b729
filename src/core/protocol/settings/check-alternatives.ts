import { cite } from "../text/plain-text.ts";
import { ABILITIES, isModel } from "./abilities.ts";
import { ALTERNATIVE_LISTS } from "./model-choice.ts";
import type { Alternative, ProviderName, Role } from "./role.ts";
import type { Path } from "./settings-path.ts";

const FORM =
  "An entry is the name of a model or a provider, or a map of provider, model, effort, command, env, permissions and paid.";

/** Refuses an entry of `fallback` or `escalate` that could never run. */
export function checkAlternatives(
  role: Pick<Role, "provider" | "fallback" | "escalate">,
  refuse: (path: Path, fault: string) => never,
): void {
  for (const list of ALTERNATIVE_LISTS) {
    for (const [index, entry] of role[list].entries()) {
      const fault = faultIn(entry, role.provider);
      if (fault) refuse([list, index], `${list}: ${fault}`);
    }
  }
}

function faultIn(entry: Alternative, own: ProviderName): string | undefined {
  const { provider = own, command, model = "" } = entry;
  const { needsCommand } = ABILITIES[provider];
  const modelless = [own, provider].find((name) => !isModel({ provider: name }));
  if (modelless) return `provider "${modelless}" runs no model, so there is none to change.`;
  if (Object.keys(entry).length === 0) return `an entry is empty. ${FORM}`;
  if (/[\s{}]/.test(model)) return `${cite(model)} is not an entry. ${FORM}`;
  if (needsCommand && provider !== own && !command?.trim())
    return `provider "${provider}" needs the agent's command. Add "command: <line>" to the entry.`;
  if (command && !needsCommand) return `provider "${provider}" takes no command. Remove it, or add "provider: acp".`;
  return undefined;
}
