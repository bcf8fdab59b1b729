import type { Config } from "../../core/protocol/settings/config.ts";
import { describeUnavailable, sandboxSupport } from "../../system/sandbox/support.ts";
import { wantsSandbox } from "../../turns/permissions.ts";
import type { Finding } from "./doctor.ts";

const WITHOUT = "agents default to `permissions: edit`, and checks run with your rights";

/** A missing sandbox is not an error, since a run works without one. */
export function sandboxFinding(config: Config): Finding {
  const subject = "sandbox";
  if (!wantsSandbox(config)) return { subject, verdict: "note", text: `off, so ${WITHOUT}` };
  const support = sandboxSupport();
  if (support.kind === "works") return { subject, verdict: "ok", text: "works" };
  return { subject, verdict: "note", text: `${describeUnavailable(support)} Until then, ${WITHOUT}.` };
}
