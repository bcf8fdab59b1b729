// All that crosses the queue. Each side reads what it gets through these schemas.

import * as z from "zod/mini";
import { isName, leavesFolder } from "../core/protocol/names.ts";
import { PERMISSIONS, PROVIDERS } from "../core/protocol/settings/role.ts";
import { WINDOWS } from "../core/protocol/subscription.ts";
import { oneLine, plainText } from "../core/protocol/text/plain-text.ts";
import { PAYERS } from "../providers/launch.ts";
import { parseJson } from "../providers/output/json.ts";

export const PREFIX = "rounds";

/** A worker has a BullMQ queue for each, so that a check never waits behind a long turn. */
export type Lane = "turns" | "checks";

export const queueName = (worker: string, lane: Lane): string => `${lane}-${worker}`;

/** The key of a job's control requests. It expires unless the run renews it, and the worker then stops the job. */
export const controlKey = (job: string): string => `${PREFIX}:control:${job}`;

const cut = (shorten: (text: string) => string) => z.pipe(z.string(), z.transform(shorten));
const line = (max: number) => cut((text) => oneLine(text, max));
const passage = cut((text) => plainText(text).slice(-20_000));
/** Bounded, so that it is a valid date and no sum of them overflows. */
const amount = z.number().check(z.nonnegative(), z.lte(Date.UTC(9999, 0)));
const count = z.int().check(z.nonnegative());
const hex = z.string().check(z.regex(/^[0-9a-f]{8,64}$/));
const name = z.string().check(z.refine(isName));
const inside = z.string().check(z.refine((path) => !leavesFolder(path)));
const kind = <K extends string>(...kinds: K[]) => z.literal(kinds);

/** Its fields and its key in Redis never change, so that a run can name a worker of another release. */
export const workerInfoSchema = z.object({
  id: hex,
  /** A random id for this process, which differs each time that the worker starts. */
  life: hex,
  name,
  version: line(40),
  concurrency: z.int().check(z.positive()),
  leaseMs: z.int().check(z.gte(1000)),
  ceiling: z.enum(PERMISSIONS),
  /** Who pays, for each provider that it has. */
  providers: z.partialRecord(z.enum(PROVIDERS), z.enum(PAYERS)),
});

const fileBundle = z.array(z.object({ path: inside, base64: z.string(), executable: z.boolean() }));

const common = {
  /** Identifies the workspace that the job is from. */
  source: hex,
  commit: hex,
  /** What the change is measured against. */
  base: hex,
  /** The project, from the top of the repository. */
  prefix: inside,
  /** The name of the workspace's folder. */
  folder: inside.check(z.regex(/^(?!\.$)[^/]+$/)),
  files: fileBundle,
  /** The names of the variables that the workspace takes its keys from. */
  keys: z.array(z.tuple([z.string(), z.string()])),
};

export const turnJobSchema = z.object({
  ...common,
  turn: z.string().check(z.regex(/^[\p{L}\p{M}\p{N}_-]+$/u)),
  agent: name,
  /** As `packState` writes it. */
  state: z.string(),
  prompt: z.string(),
  /** The run's own folders, as the prompt names them. */
  paths: z.object({ workspace: z.string(), cwd: z.string() }),
  conflicts: z.boolean(),
  /** Whether the session that this worker has is the agent's latest. */
  resume: z.boolean(),
});

export const checkJobSchema = z.object({
  ...common,
  check: z.string(),
  timeoutMs: z.optional(amount),
  selection: z.optional(z.object({ only: z.array(z.string()), others: z.array(z.string()) })),
});

export const controlSchema = z.object({
  stop: z.boolean(),
  /** The user's messages that the turn is to be interrupted with. */
  told: fileBundle,
});

const spend = z.object({ usd: amount, tokens: count, turns: count, unpriced: count });

const flag = z.optional(z.literal(true));
const usage = z.partialRecord(z.enum(WINDOWS), z.object({ percent: amount, resetsAt: amount }));
const subscription = z.object({ first: usage, last: usage, credits: z.optional(z.enum(["near", "in-use"])) });

const outcome = z.union([
  z.object({ kind: kind("exited", "timed-out", "silent", "lost-session", "too-long", "budget", "interrupted") }),
  z.object({ kind: kind("login", "unusable"), detail: passage }),
  z.object({ kind: kind("crashed"), detail: passage, rejected: flag }),
  z.object({ kind: kind("overload"), detail: passage, modelOnly: flag }),
  z.object({ kind: kind("usage-limit"), until: z.optional(amount), modelOnly: flag }),
]);

/** Session entries are left out, since a session stays on its worker. */
export const entrySchema = z.union([
  z.object({ kind: kind("prompt", "text"), text: z.string() }),
  z.object({ kind: kind("tool-call"), tool: z.string(), input: z.unknown() }),
  z.object({ kind: kind("tool-result"), text: z.string(), failed: z.boolean() }),
  z.object({ kind: kind("spend"), spend }),
  z.object({ kind: kind("outcome"), outcome }),
]);

/** One row of a job's log. */
export const jobEventSchema = z.discriminatedUnion("kind", [
  z.object({ kind: kind("progress"), activity: line(160), spend }),
  z.object({ kind: kind("transcript"), entries: z.array(entrySchema) }),
  z.object({ kind: kind("note"), text: line(400) }),
]);

export const turnResultSchema = z.object({
  turn: z.string(),
  conversation: z.object({
    outcome,
    spend,
    lastWords: passage,
    denied: z.array(z.object({ call: line(160), rule: z.optional(line(2000)), edit: z.boolean() })),
    model: z.optional(line(160)),
    subscription: z.optional(subscription),
    heard: z.array(z.string()),
    fault: z.optional(z.object({ cause: line(400), evidence: passage })),
  }),
  /** Unset if no file changed. */
  commit: z.optional(hex),
  /** The messages that it sent, and their attachments. */
  files: fileBundle,
});

export const checkResultSchema = z.union([
  z.object({
    verdict: kind("ran"),
    run: z.object({
      kind: kind("passed", "flaky", "failed", "timed-out"),
      startedAt: amount,
      durationMs: amount,
      output: passage,
      tests: z.array(z.object({ file: passage, name: passage, status: kind("passed", "failed", "skipped") })),
      failureLines: z.array(passage),
    }),
  }),
  z.object({ verdict: kind("setup-failed"), output: passage }),
  z.object({ verdict: kind("stopped") }),
]);

export type WorkerInfo = z.output<typeof workerInfoSchema>;
export type FileBundle = z.output<typeof fileBundle>;
export type TurnPayload = z.output<typeof turnJobSchema>;
export type CheckPayload = z.output<typeof checkJobSchema>;
export type JobControl = z.output<typeof controlSchema>;
export type JobEvent = z.output<typeof jobEventSchema>;
export type TurnResult = z.output<typeof turnResultSchema>;
export type CheckResult = z.output<typeof checkResultSchema>;

/** Nothing if the text is not JSON of that shape. */
export const readWire = <T>(schema: z.ZodMiniType<T>, text: string | null | undefined): T | undefined =>
  schema.safeParse(parseJson(text ?? "")).data;
