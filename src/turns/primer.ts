// Before its first message a session has the project's CLAUDE.md and the sandbox's instructions: some 4,000 tokens that a
// new session writes to the prompt cache again. A primer is a session that holds only those. Each task rewinds to it, and
// so reads them from the cache.

import type { State } from "../core/board/state.ts";
import type { Turn } from "../core/board/turn.ts";
import { waitsIn } from "../core/board/waits.ts";
import { PRIMER } from "../core/briefing/instructions.ts";
import { tasksInScope } from "../core/schedule/scope.ts";
import type { Launch, LaunchResult, Session, ToolServer } from "../providers/launch.ts";
import { providerOf } from "../providers/registry.ts";
import { digest } from "../system/files/digest.ts";
import { isCached } from "./sessions.ts";

/** A primer costs one short request, which this many further tasks repay several times over. */
const TASKS_AHEAD = 3;
/** The CLI loads every rewound turn from the session's file, so the file must not grow without end. */
const MAX_FILE_BYTES = 2_000_000;
/** A model that did more than answer must not put that before every task. */
const MAX_ANSWER_BYTES = 1000;

interface Primed {
  session: Session;
  /** Of all that is in its prompt. */
  key: string;
  /** Of the turns that have rewound to it. */
  bytes: number;
}

/** One agent's primer, for the length of a run. */
export class Primer {
  private primed?: Primed;
  /** When its latest task began, which is when the cache last served the primer. */
  private usedAt?: number;
  private failed = false;

  /**
   * The launch rewound to the primer, or nothing if a primer would not pay. `run` makes the request for a new primer.
   */
  async rewind(
    state: State,
    turn: Turn,
    launch: Launch,
    run: (launch: Launch) => Promise<LaunchResult>,
  ): Promise<Launch | undefined> {
    const { role, instructions, cwd, sandbox, permissions, access = "" } = launch;
    if (turn.kind !== "execute" || role.session !== "auto" || !providerOf(role.provider).canRewind?.(launch)) return;
    // After a task that outlasted the cache, the next probably will too.
    const warm = this.usedAt === undefined || isCached(this.primed?.session, this.usedAt);
    this.usedAt = Date.now();
    // The machine's sockets come and go, as when a browser starts. Each launch still hides the current ones.
    const policy = sandbox && { ...sandbox, sockets: undefined };
    const key = digest(JSON.stringify([role, instructions, cwd, policy, permissions, access]));
    if (!warm || this.primed?.key !== key || this.primed.bytes > MAX_FILE_BYTES) this.primed = undefined;

    if (!this.primed && warm && !this.failed && tasksAhead(state, turn) >= TASKS_AHEAD) {
      const { tools } = launch;
      const prompt = `${PRIMER}\n${access}`;
      const { outcome, session } = await run({
        ...launch,
        prompt,
        isPrimer: true,
        tools: tools && (() => refusingCalls(tools())),
      });
      const usable =
        outcome.kind === "exited" &&
        session?.lastMessage &&
        session.bytes < Buffer.byteLength(prompt) + MAX_ANSWER_BYTES;
      if (usable) this.primed = { session, key, bytes: 0 };
      // A limit or an outage is no fault of the primer's.
      else this.failed = outcome.kind === "exited" || outcome.kind === "crashed";
    }
    const session = this.primed?.session;
    const prompt = launch.prompt.slice(0, launch.prompt.length - access.length);
    return session && { ...launch, prompt, resume: { ...session, rewindTo: session.lastMessage } };
  }

  /** Counts what a rewound turn added to the session's file. */
  grew({ bytes }: Session): void {
    if (this.primed) this.primed.bytes += bytes;
  }

  drop(): void {
    this.primed = undefined;
  }
}

const tasksAhead = (state: State, { agent, task }: Turn): number =>
  tasksInScope(state, waitsIn(state), state.run?.scope ?? []).filter(
    ({ id, assignee, status }) => assignee === agent && id !== task && status === "pending",
  ).length;

/** A model that calls `end_turn` before it has its briefing must not end the turn. */
const refusingCalls =
  (tools: ToolServer): ToolServer =>
  async (message) =>
    message.method === "tools/call"
      ? { jsonrpc: "2.0", id: message.id, error: { code: -32600, message: "Your briefing has not come yet." } }
      : tools(message);
