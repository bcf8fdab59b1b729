import { variantOf } from "../core/protocol/settings/model-choice.ts";
import type { Via } from "../core/protocol/settings/role.ts";
import { type Agent, agentNamed, type Settings } from "../store/settings.ts";
import { permissionsOf } from "./permissions.ts";

/** An agent as it runs on its own model, or on an entry of its `fallback` or `escalate`. */
export function roleFor(settings: Settings, agent: string, via?: Via): Agent {
  const own = agentNamed(settings, agent);
  const role = variantOf(own, via);
  if (role.permissions) return role;
  // Another provider may default to another permission level. Pin the role's level, unless the entry sets its own.
  const level = permissionsOf(own, settings.config);
  return permissionsOf(role, settings.config) === level ? role : { ...role, permissions: level };
}
