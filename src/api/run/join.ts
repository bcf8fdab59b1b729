import { EXIT, Failure } from "../../core/protocol/failure.ts";
import type { Live } from "./live.ts";
import type { RunRequest } from "./run.ts";

/** A goal that joins a live run uses that run's options. A conflicting option is refused, never ignored. */
export function refuseOwnTerms(live: Live, request: RunRequest): void {
  const differs = {
    "--budget": request.budget !== undefined,
    "--until": request.until !== undefined,
    "--isolate": request.isolate === true && live.isolated === false,
    "--in-place": request.isolate === false && live.isolated === true,
    "--take-changes": request.changes === "take" && live.isolated === true && live.changes !== "take",
    "--leave-changes": request.changes === "leave" && live.changes === "take",
  };
  const [option] = Object.entries(differs).find(([, given]) => given) ?? [];
  if (!option) return;
  const running = `A run is live (process ${live.pid}) with its own limits and place of work`;
  throw new Failure(
    `${running}, so ${option} would not hold. Leave it out to join that run, or end the run first with: rounds stop`,
    EXIT.usage,
    { fault: `${running}, so yours would not hold.`, wayOut: { kind: "join-or-stop" } },
  );
}
