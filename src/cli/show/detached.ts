import type { Detached } from "../../api/run/detach.ts";
import type { Lines } from "../../api/text/lines.ts";

export function showDetached(detached: Detached, task?: string): Lines {
  const commands = [
    "  rounds status        what needs you",
    "  rounds log --follow  watch it",
    "  rounds stop          end it",
  ];
  switch (detached.kind) {
    case "started":
      return [detached.said || false, `The run goes on in the background (process ${detached.pid}).`, ...commands];
    case "ended":
      return [detached.said];
    case "busy":
      return [
        `${task ? `${task} joins the live run` : "A run is already live"} (process ${detached.pid}).`,
        ...commands,
      ];
  }
}
