import type { Outcome } from "../../core/protocol/outcome.ts";
import type { Cli } from "../provider.ts";
import { resetTimeIn } from "./reset-time.ts";

type Account = Pick<Cli, "title" | "logIn">;

export const OUT_OF_CREDIT: RegExp =
  /insufficient.(quota|credit|balance|funds)|credit balance|out of (usage )?credits|out of extra usage|spend cap|upgrade to plus|check your plan and billing/i;
const LOGIN = /API key not valid|(invalid|incorrect).(x-)?api.key|unauthorized|not logged in|(log|sign) ?in again/i;
const USAGE_LIMIT = /usage limit|daily quota|quota will reset|exhausted your/i;
const ONE_MODEL = /(this|another|different) model/i;
const BUSY = /rate.?limit|too many requests|overload|high demand|capacity/i;
const UNREACHABLE =
  /connect|fetch failed|error sending request|timed out|network|socket|ENOTFOUND|EAI_AGAIN|dns error|discovery failed/i;
const INVALID = /invalid.(request|argument|encrypted|image|prompt|value)|image poisoning/i;

/** For the CLIs that report a failed request only as a message, and perhaps a status. */
export function outcomeOfError(cli: Account, message: string, given?: number): Outcome {
  const status = given ?? Number(/(?:status|code|HTTP)\W{0,4}([45]\d\d)\b/i.exec(message)?.[1]);
  const says = (pattern: RegExp) => pattern.test(message);
  if (status === 401 || status === 403 || says(LOGIN)) return loginRefused(cli);
  // Only this phrase tells Gemini's per-minute limit from an exhausted quota.
  if (says(/please retry in/i)) return { kind: "overload", detail: message, modelOnly: true };
  if (says(USAGE_LIMIT) || says(/quota exceeded for/i))
    return { kind: "usage-limit", until: resetTimeIn(message), modelOnly: says(ONE_MODEL) || undefined };
  if (status === 402 || says(OUT_OF_CREDIT)) return billingRefused(cli.title, message);
  if (status === 413 || says(/context.(window|length)|too long|exceeds the (maximum|limit)/i))
    return { kind: "too-long" };
  if (status === 404 || says(/model.*not (found|supported|available|exist)/i))
    return { kind: "unusable", detail: `${message} Check \`model\` in the role.` };
  if (status === 429 || status >= 500 || says(BUSY)) return { kind: "overload", detail: message, modelOnly: true };
  if (status === 400 || status === 422 || says(INVALID)) return { kind: "crashed", detail: message, rejected: true };
  return says(UNREACHABLE) ? { kind: "overload", detail: message } : { kind: "crashed", detail: message };
}

/** For standard error, where a word such as "network" is ambiguous. It matches only real connection errors. */
export const isUnreachable = (errors: string): boolean =>
  /ENOTFOUND|EAI_AGAIN|ECONNREFUSED|ETIMEDOUT|ENETUNREACH|fetch failed|error sending request|dns error/.test(errors);

export function loginRefused({ title, logIn }: Account): Outcome {
  return { kind: "login", detail: `${title}'s login is missing or was refused. ${logIn}` };
}

export const billingRefused = (title: string, message: string): Outcome => ({
  kind: "login",
  detail: `${title} cannot bill this account (${message}). Add credit, or log in to another.`,
});
