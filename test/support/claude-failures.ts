// The API's failures, each with what the pinned Claude Code prints for it. One is a reply for the scripted model and for
// the stand-in alike. `providers/claude.full.test.ts` holds the real CLI to the same outcomes.
import { httpError } from "./scripted-model.ts";

/** `error` is Claude Code's name for the failure, and `result` overrides fields of its last event. */
function failure(outcome, reply, error, result = {}) {
  const { status, message } = reply;
  const usual = { subtype: "success", terminal_reason: "api_error", result: `API Error: ${status} ${message}` };
  const printed = [
    { type: "assistant", error },
    {
      type: "result",
      is_error: true,
      api_error_status: status,
      model_usage_since_last_result: {},
      ...usual,
      ...result,
    },
  ];
  return { ...reply, outcome, printed };
}

const USAGE_LIMIT = "You have reached your specified API usage limits.";

export const FAILURES = {
  login: failure("login", httpError(401), "authentication_failed"),
  billing: failure(
    "login",
    httpError(400, "Your credit balance is too low to access the Anthropic API."),
    "billing_error",
    { result: "Credit balance is too low" },
  ),
  noModel: failure("unusable", httpError(404, "model: nonesuch"), "model_not_found", {
    result: "There's an issue with the selected model (nonesuch). It may not exist or you may not have access to it.",
  }),
  overload: failure("overload", httpError(529, "Overloaded"), "server_error"),
  longWait: failure("usage-limit", httpError(429, "Slow down", { "retry-after": "3600" }), "rate_limit"),
  usageLimit: failure("usage-limit", httpError(400, USAGE_LIMIT), "unknown"),
  usageLimitUntil2099: failure(
    "usage-limit",
    httpError(400, `${USAGE_LIMIT} You will regain access on 2099-01-01 at 00:00 UTC.`),
    "unknown",
  ),
  tooLong: failure(
    "too-long",
    httpError(400, "prompt is too long: 1200000 tokens > 1000000 maximum"),
    "invalid_request",
    {
      terminal_reason: "prompt_too_long",
      result: "Prompt is too long",
    },
  ),
  unknown: failure("crashed", httpError(400, "something new"), "unknown"),
};
