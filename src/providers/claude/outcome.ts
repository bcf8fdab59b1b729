import type { Outcome } from "../../core/protocol/outcome.ts";
import { billingRefused, loginRefused, OUT_OF_CREDIT } from "../output/http-outcome.ts";
import { resetTimeIn } from "../output/reset-time.ts";
import type { ProviderEvent } from "../provider.ts";
import { limitOf, type RateLimit } from "./rate-limit.ts";

export const LOG_IN = "Run `claude auth login`, or set ANTHROPIC_API_KEY to a working key.";

export const UNREACHABLE: Outcome = { kind: "overload", detail: "Claude Code got no answer to its retries" };

const NO_SANDBOX =
  "Claude Code's sandbox is not available here. Install bubblewrap and socat, or choose another `permissions` in the role.";
const NO_BYPASS = "Claude Code refuses `permissions: bypass` as root. Run as another user, or choose another level.";

/** The API errors that only the account's owner can fix. Claude Code's own text says how. */
const ACCOUNT_ERRORS = ["oauth_org_not_allowed", "account_on_hold", "verification_required", "cloud_credential_error"];

/** Start-up failures caused by a failed request, which may be transient. */
const PASSING_STARTUP_FAILURES = [
  "org_verify_failed",
  "org_config_required_unavailable",
  "remote_settings_required_unavailable",
];

export interface Result {
  subtype?: string;
  is_error?: boolean;
  terminal_reason?: string;
  api_error_status?: number | null;
  startup_failure_reason?: string;
  result?: string;
  errors?: string[];
}

/** What earlier events said. */
export interface Signs {
  /** The kind of the last API error. */
  error?: string;
  /** The subscription limit that was hit. */
  limit?: RateLimit;
  /** The latest request has been sent again, and has no answer yet. */
  retrying?: boolean;
}

/** A failed API call still has `subtype: "success"`, so the subtype alone says little. */
export function outcomeOf(result: Result, signs: Signs): Outcome {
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
  if (result.startup_failure_reason) return startupFailure(result.startup_failure_reason, text);
  return apiFailure(text, status, signs);
}

function apiFailure(text: string, status: number, { error = "", limit, retrying }: Signs): Outcome {
  if (error === "authentication_failed" || status === 401) return loginRefused({ title: "Claude Code", logIn: LOG_IN });
  if (ACCOUNT_ERRORS.includes(error) || /disabled organization|organization has been disabled/i.test(text))
    return { kind: "login", detail: `Claude Code cannot use this account: ${text}` };
  if (error === "model_not_found") return { kind: "unusable", detail: `${text} Check \`model\` in the role.` };
  // A subscription's limit still ends at its reset, even if the credits are used up too.
  if (limit?.resetsAt && limit.rateLimitType !== "overage") return limitOf(limit);
  if (
    error === "billing_error" ||
    status === 402 ||
    limit?.errorCode === "credits_required" ||
    OUT_OF_CREDIT.test(text)
  )
    return billingRefused("Claude Code", text);
  if (limit) return limitOf(limit);
  if (/hit your .*limit|usage limits?\b/i.test(text)) return { kind: "usage-limit", until: resetTimeIn(text) };
  // Claude Code gives up on a 429 at once when it is told to wait for long.
  if (status === 429 && !retrying) return { kind: "usage-limit" };
  if (status === 429 || status >= 500) return { kind: "overload", detail: text, modelOnly: true };
  if (["rate_limit", "server_error", "overloaded"].includes(error)) return { kind: "overload", detail: text };
  const rejected = status === 400 || status === 422 || error === "invalid_request";
  return { kind: "crashed", detail: text, rejected: rejected || undefined };
}

function startupFailure(reason: string, text: string): Outcome {
  if (reason === "bypass_root") return { kind: "unusable", detail: NO_BYPASS };
  if (reason === "sandbox_required_unavailable") return { kind: "unusable", detail: NO_SANDBOX };
  if (reason === "resume_target_not_found" || reason === "session_held_by_background") return { kind: "lost-session" };
  const detail = `Claude Code did not start: ${text}`;
  return { kind: PASSING_STARTUP_FAILURES.includes(reason) ? "overload" : "unusable", detail };
}

/** What it says on standard error when it will not start at all. */
export function refusedAtStart(errors: string): ProviderEvent[] {
  const unusable = (detail: string): ProviderEvent[] => [{ kind: "outcome", outcome: { kind: "unusable", detail } }];
  if (errors.includes("cannot be used with root")) return unusable(NO_BYPASS);
  const unknown = /unknown option '(.+)'/.exec(errors)?.[1];
  return unknown
    ? unusable(`this Claude Code has no ${unknown}. Run \`claude update\`, or remove it from \`args\`.`)
    : [];
}
