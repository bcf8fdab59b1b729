// An imitated Claude subscription: a stored login with dummy tokens, and the headers in which the API reports its limits.
import { join } from "node:path";
import { httpError } from "../support/scripted-model.ts";
import { put } from "./stage.ts";

/** Logs the scratch home in, and takes the API key out of `env`. */
export function subscribe(home, env = process.env, accessToken = "dummy") {
  delete env.ANTHROPIC_API_KEY;
  const scopes = ["user:inference", "user:profile"];
  const claudeAiOauth = { accessToken, expiresAt: Date.now() + 864e5, scopes, subscriptionType: "max" };
  put(join(home, ".claude", ".credentials.json"), { claudeAiOauth });
}

export const limitHeaders = (values) =>
  Object.fromEntries(
    Object.entries(values).map(([name, value]) => [`anthropic-ratelimit-unified-${name}`, `${value}`]),
  );

/** In seconds since the epoch, as the API gives times. */
export const inHours = (hours) => Math.floor(Date.now() / 1000 + hours * 3600);

/** A request that was served, with this much of the five hours and of the week used. */
export const used = (fiveHour, weekly, more = {}) =>
  limitHeaders({
    status: "allowed",
    "representative-claim": "five_hour",
    reset: inHours(2),
    "5h-status": "allowed",
    "5h-utilization": fiveHour,
    "5h-reset": inHours(2),
    "7d-status": "allowed",
    "7d-utilization": weekly,
    "7d-reset": inHours(72),
    ...more,
  });

/** `claim` is `five_hour`, `seven_day`, or one model's, such as `seven_day_opus`. */
export const limitHit = (claim, reset, more = {}) =>
  httpError(
    429,
    "This request would exceed your account's rate limit.",
    limitHeaders({ status: "rejected", "representative-claim": claim, reset, "overage-status": "rejected", ...more }),
  );
