import type { Commit } from "../core/board/event.ts";
import type { State } from "../core/board/state.ts";
import type { Turn } from "../core/board/turn.ts";
import type { ProviderName } from "../core/protocol/settings/role.ts";
import type { Limits } from "../core/schedule/situation.ts";
import type { Payer, Progress } from "../providers/launch.ts";

/** What a run tells whoever is watching it. */
export type RunEvent =
  | { kind: "committed"; commit: Commit; before: State; after: State }
  /** Before a provider's first turn. */
  | { kind: "terms"; provider: ProviderName; payer: Payer; limits: Limits }
  /** `worker` is set for a turn on another machine, and `queued` while a turn waits for one. */
  | { kind: "progress"; turn: Turn; progress: Progress; worker?: string; queued?: boolean }
  /** The bot began or ended a check or a set-up. */
  | { kind: "bot-busy"; label: string; busy: boolean }
  /** `setup` and the checks on the untouched code. `late` has outlasted its minute, and `held` has blocked a task. */
  | { kind: "preflight"; stage: "began"; checks: string[] }
  | { kind: "preflight"; stage: "passed" | "late" | "held" }
  | { kind: "waiting"; for: "user" | "message" | "provider" | "github"; until?: number }
  | { kind: "held"; holds: Record<string, Hold> }
  | { kind: "note"; text: string };

/** Why a run gives an agent no turns. */
export type Hold = { kind: "stopped" } | { kind: "unusable"; detail: string };
