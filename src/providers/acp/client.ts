// A program of its own, which a turn supervises like any agent CLI. It starts the shell line that it is given, speaks
// ACP with it, and prints events as JSON lines.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { Readable, Writable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import {
  type ClientContext,
  client,
  ndJsonStream,
  PROTOCOL_VERSION,
  type PromptResponse,
  RequestError,
} from "@agentclientprotocol/sdk";
import type { Outcome } from "../../core/protocol/outcome.ts";
import { loginRefused, outcomeOfError } from "../output/http-outcome.ts";
import type { ClientEvent, Job } from "./job.ts";
import { canResume, configure, openSession, Stop } from "./session.ts";
import { Updates } from "./updates.ts";
import { type PromptUsage, UsageCount } from "./usage.ts";

const AUTH_REQUIRED = -32000;
/** An agent that loads a session sends its history again, and may do so after it has answered. */
const REPLAY_QUIET_MS = 200;
const EXIT_WAIT_MS = 2000;
const MOST_NUDGES = 20;
const NUDGE = "That call is not allowed in this turn. Go on without it.";

const job: Job = JSON.parse(readFileSync(0, "utf8"));
const account = { title: job.title, logIn: "Log in with its own command, or set its API key." };
const emit = (event: ClientEvent) => console.log(JSON.stringify(event));
const updates = new Updates(job, emit);
const usage = new UsageCount(job.resume);
const child = spawn("/bin/sh", ["-c", process.argv[2] ?? ""], { stdio: ["pipe", "pipe", "inherit"] });
const exited = once(child, "exit");
let resumable: string | undefined;
let prompted = false;
let replayed = false;

const app = client({ name: "rounds" })
  .onRequest("session/request_permission", ({ params }) => updates.answer(params))
  .onNotification("session/update", ({ params: { update } }) => {
    replayed = true;
    if (!prompted) return;
    // A heartbeat: any output resets the supervisor's silence timeout.
    console.log();
    updates.take(update);
    if (update.sessionUpdate !== "usage_update") return;
    usage.update(update);
    reportSpend();
    if (!updates.ended && usage.spend.usd > (job.budgetUsd ?? Number.POSITIVE_INFINITY))
      emit({ kind: "fatal", outcome: { kind: "budget" } });
  });

function reportSpend(): void {
  if (resumable) emit({ kind: "session", id: resumable, ...usage.totals });
  emit({ kind: "spend", spend: usage.spend });
}

async function takeTurn(agent: ClientContext): Promise<Outcome> {
  const { agentCapabilities: can = {}, protocolVersion } = await agent.request("initialize", {
    protocolVersion: PROTOCOL_VERSION,
    clientCapabilities: {},
  });
  if (protocolVersion !== PROTOCOL_VERSION)
    return { kind: "unusable", detail: `${job.title} speaks ACP ${protocolVersion}, and rounds ${PROTOCOL_VERSION}.` };
  const session = await openSession(agent, can, job);
  const model = await configure(agent, session, job);
  for (replayed = !!job.resume; replayed; await sleep(REPLAY_QUIET_MS)) replayed = false;
  if (model) emit({ kind: "model", model });
  resumable = canResume(can) ? session.sessionId : undefined;
  prompted = true;
  reportSpend();

  for (let texts = job.prompt, nudges = 0; ; texts = [NUDGE], nudges++) {
    updates.justRefused = false;
    const prompt = texts.map((text) => ({ type: "text", text }) as const);
    const result = await agent.request<PromptResponse & { usage?: PromptUsage }>("session/prompt", {
      sessionId: session.sessionId,
      prompt,
    });
    // Updates that came just before the result may not have been handled yet.
    await sleep(0);
    usage.add(result.usage ?? {});
    reportSpend();
    if (result.stopReason === "refusal") return { kind: "crashed", detail: "the model refused", rejected: true };
    if (!updates.justRefused || updates.ended || nudges === MOST_NUDGES) return { kind: "exited" };
  }
}

/** Undefined if the agent has exited. Its exit code and standard error then give the reason. */
function outcomeOf(error: unknown): Outcome | undefined {
  if (error instanceof Stop) return error.outcome;
  if (!(error instanceof RequestError)) return undefined;
  if (error.code === AUTH_REQUIRED || /AuthError/.test(JSON.stringify(error.data ?? ""))) return loginRefused(account);
  const { details } = (error.data ?? {}) as { details?: unknown };
  const message = typeof details === "string" ? `${error.message}: ${details}` : error.message;
  const outcome = outcomeOfError(account, message, error.code >= 400 ? error.code : undefined);
  if (prompted || outcome.kind !== "crashed") return outcome;
  return { kind: "unusable", detail: `${job.title} opened no session (${message}). Run it by hand to see why.` };
}

async function main(): Promise<void> {
  child.stdin.on("error", () => {});
  const stream = ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout) as ReadableStream<Uint8Array>);
  const outcome = await app.connectWith(stream, takeTurn).catch(outcomeOf);
  updates.flush();
  if (outcome) emit({ kind: "outcome", outcome });
  // The end of its input lets an agent save its session. The supervisor ends whatever is left.
  child.stdin.end();
  const [code] = (await Promise.race([exited, sleep(EXIT_WAIT_MS)])) ?? [];
  process.stdout.write("", () => process.exit(outcome ? 0 : code || 1));
}

void main();
