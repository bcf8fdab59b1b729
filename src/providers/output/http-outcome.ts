import type { Outcome } from "../../core/protocol/outcome.ts";
import type { Cli } from "../provider.ts";

/** For the CLIs that report a failed request only as a message, and perhaps a status. */
export function outcomeOfError(cli: Cli, message: string, given?: number): Outcome {
  const status = given ?? Number(/(?:status|code|HTTP)\W{0,4}([45]\d\d)\b/i.exec(message)?.[1]);
  const says = (pattern: RegExp) => pattern.test(message);
  if (status === 401 || status === 403 || says(/API key not valid|unauthorized|log ?in again|sign in again/i))
    return loginRefused(cli);
  if (says(/please retry in/i)) return { kind: "overload", detail: message };
  if (says(/usage limit|daily quota|quota (exceeded|will reset)|exhausted your/i)) return { kind: "usage-limit" };
  if (status === 402 || says(/insufficient_quota|billing details|credit balance/i))
    return billingRefused(cli.title, message);
  if (status === 413 || says(/context.(window|length)|too long|exceeds the (maximum|limit)/i))
    return { kind: "too-long" };
  if (status === 404 || says(/model.*not (found|supported|available|exist)/i))
    return { kind: "unusable", detail: `${message} Check \`model\` in the role.` };
  if (
    status === 429 ||
    status >= 500 ||
    says(/rate.?limit|overload|high demand|connect|fetch failed|timed out|network/i)
  )
    return { kind: "overload", detail: message };
  return { kind: "crashed", detail: message };
}

export function loginRefused({ title, logIn }: Pick<Cli, "title" | "logIn">): Outcome {
  return { kind: "login", detail: `${title}'s login is missing or was refused. ${logIn}` };
}

export const billingRefused = (title: string, message: string): Outcome => ({
  kind: "login",
  detail: `${title} cannot bill this account (${message}). Add credit, or log in to another.`,
});
