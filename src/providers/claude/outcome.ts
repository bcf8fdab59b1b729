import type { Outcome } from "../../core/protocol/outcome.ts";
import { billingRefused, loginRefused } from "../output/http-outcome.ts";
import type { ProviderEvent } from "../provider.ts";

export const LOG_IN = "Run `claude auth login`, or set ANTHROPIC_API_KEY to a working key.";

export const LOGIN_REFUSED: Outcome = loginRefused({ title: "Claude Code", logIn: LOG_IN });

export const UNREACHABLE: Outcome = { kind: "overload", detail: "Claude Code got no answer to its retries" };

const NO_SANDBOX =
  "Claude Code's sandbox is not available here. Install bubblewrap and socat, or choose another `permissions` in the role.";

export interface Result {
  subtype?: string;
  is_error?: boolean;
  terminal_reason?: string;
  api_error_status?: number | null;
  result?: string;
  errors?: string[];
}

/** What earlier events said: the kind of the last API error, and a subscription limit that was hit. */
export interface Signs {
  error?: string;
  limit?: { until?: number };
  /** The latest request has been sent again, and has no answer yet. */
  retrying?: boolean;
}

/** A failed API call still has `subtype: "success"`, so the subtype alone says little. */
export function outcomeOf(result: Result, { error, limit, retrying }: Signs): Outcome {
  if (!result.is_error) return { kind: "exited" };
  const text = result.result || result.errors?.join("; ") || result.terminal_reason || "it reported an error";
  const status = result.api_error_status ?? 0;
  if (result.subtype === "error_max_budget_usd") return { kind: "budget" };
  if (result.subtype === "error_max_turns") return { kind: "exited" };
  if (text.includes("No conversation found")) return { kind: "lost-session" };
  if (["prompt_too_long", "blocking_limit"].includes(result.terminal_reason ?? "") || status === 413)
    return { kind: "too-long" };
  if (result.terminal_reason === "auto_mode_unchecked")
    return { kind: "overload", detail: "Claude Code could not reach the check that `permissions: auto` relies on" };
  if (text.startsWith("Sandbox required")) return { kind: "unusable", detail: NO_SANDBOX };
  if (error === "authentication_failed" || status === 401) return LOGIN_REFUSED;
  if (error === "billing_error") return billingRefused("Claude Code", text);
  if (error === "model_not_found") return { kind: "unusable", detail: `${text} Check \`model\` in the role.` };
  if (limit) return { kind: "usage-limit", ...limit };
  if (/hit your .*limit|usage limits?\b/i.test(text)) return { kind: "usage-limit", until: resetIn(text) };
  // Claude Code gives up on a 429 at once when it is told to wait for long.
  if (status === 429 && !retrying) return { kind: "usage-limit" };
  if (["rate_limit", "server_error", "overloaded"].includes(error ?? "") || status === 429 || status >= 500)
    return { kind: "overload", detail: text };
  return { kind: "crashed", detail: text };
}

/** An API key's spending limit says when it ends in its text alone. */
function resetIn(text: string): number | undefined {
  const [, day, time] = /(\d{4}-\d\d-\d\d) at (\d\d:\d\d) UTC/.exec(text) ?? [];
  return Date.parse(`${day}T${time}Z`) || undefined;
}

/** What it says on standard error when it will not start at all. */
export function refusedAtStart(errors: string): ProviderEvent[] {
  const unusable = (detail: string): ProviderEvent[] => [{ kind: "outcome", outcome: { kind: "unusable", detail } }];
  if (errors.includes("cannot be used with root"))
    return unusable("Claude Code refuses `permissions: bypass` as root. Run as another user, or choose another level.");
  const unknown = /unknown option '(.+)'/.exec(errors)?.[1];
  return unknown
    ? unusable(`this Claude Code has no ${unknown}. Run \`claude update\`, or remove it from \`args\`.`)
    : [];
}
