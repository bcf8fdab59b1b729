import type { ModelChoice } from "../outcome-schema.ts";
import { ABILITIES, isModel } from "./abilities.ts";
import type { Alternative, Role, Via } from "./role.ts";

export type { ModelChoice } from "../outcome-schema.ts";

export const ALTERNATIVE_LISTS: Via["list"][] = ["fallback", "escalate"];

/** The role as it runs on one of its alternatives. Provider-specific settings are not passed to another provider. */
export function variantOf<R extends Role>(role: R, via?: Via): R {
  const entry: Alternative | undefined = via && role[via.list][via.index];
  if (!entry) return role;
  const { provider = role.provider } = entry;
  const sameCli = provider === role.provider && (entry.command ?? role.command) === role.command;
  const inherited: Partial<Role> = sameCli ? role : {};
  return {
    ...role,
    via,
    // `preserve` applies only to the session on the role's own model.
    session: role.session === "preserve" ? "auto" : role.session,
    provider,
    command: entry.command ?? inherited.command,
    model: entry.model ?? inherited.model,
    effort: entry.effort ?? inherited.effort,
    args: inherited.args ?? [],
    env: { ...role.env, ...entry.env },
    permissions: entry.permissions ?? role.permissions,
    allow: ABILITIES[provider].allowRules ? role.allow : [],
  };
}

export const viasOf = (role: Role): Via[] =>
  ALTERNATIVE_LISTS.flatMap((list) => role[list].map((_, index) => ({ list, index })));

/** The role on each of its alternatives. */
export const variantsOf = <R extends Role>(role: R): R[] => viasOf(role).map((via) => variantOf(role, via));

export function choiceOf(role: Role): ModelChoice {
  const { provider, model, via } = role;
  return { provider, account: accountOf(role), model, via };
}

/**
 * What a turn may run on, best first: the step of `escalate` that its failed attempts have reached, the steps above
 * that, and then `fallback`. `usable` leaves out what cannot run at all.
 */
export function choicesFor(role: Role, attempts: number, usable = (_: ModelChoice) => true): ModelChoice[] {
  const alternatives = variantsOf(role).map(choiceOf);
  const listed = (list: Via["list"]) => alternatives.filter(({ via }) => via?.list === list);
  const ladder = [choiceOf(role), ...listed("escalate")].filter(usable);
  const step = Math.min(attempts, ladder.length - 1);
  // Before any failed attempt, do not escalate just because the role's own model is paused.
  const reached = attempts === 0 ? ladder.filter(({ via }) => !via) : ladder.slice(step);
  return [...reached, ...listed("fallback").filter(usable)];
}

/** Such as `claude (opus)`. It is also the key of that model's own pause. */
export const modelName = ({ account, model = "default model" }: ModelChoice): string => `${account} (${model})`;

/** Such as `fallback 1`. */
export const viaName = ({ list, index }: Via): string => `${list} ${index + 1}`;

/** The variable that a value such as `${NAME}` refers to. */
export const referredTo = (value: string): string | undefined => /^\$\{(\w+)\}$/.exec(value)?.[1];

/** The CLI that a role runs on: its provider, or the first words of its command, such as `opencode acp`. */
export function programOf({ provider, command = "" }: Pick<Role, "provider" | "command">): string {
  if (!ABILITIES[provider].needsCommand) return provider;
  const words = command.split(/\s+/).filter((word) => /^[^-=][^=]*$/.test(word));
  const names = words.slice(0, 2).map((word) => word.split("/").at(-1));
  return names.join(" ");
}

function accountOf(role: Role): string {
  const { provider, env } = role;
  if (!isModel(role)) return provider;
  const cli = programOf(role);
  const logins = Object.entries(env).flatMap(([name, value]) => loginIn(name, value) ?? []);
  return logins.length > 0 ? `${cli} with ${logins.sort().join(", ")}` : cli;
}

/** Names the account for a role with its own key, config folder or gateway. The name never contains a secret. */
function loginIn(name: string, value: string): string | undefined {
  if (/(KEY|TOKEN)$/.test(name)) return referredTo(value);
  if (/(_HOME|CONFIG_DIR)$/.test(name)) return referredTo(value) ?? value;
  if (name.endsWith("BASE_URL")) return referredTo(value) ?? /(?:\/\/|@)([^/@?]+)(?:[/?][^@]*)?$/.exec(value)?.[1];
  return undefined;
}
