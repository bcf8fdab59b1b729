import { join } from "node:path";
import { UnrecoverableError } from "bullmq";
import { describeOutcome } from "../../core/board/after-turn.ts";
import { type State, workOf } from "../../core/board/state.ts";
import { Failure } from "../../core/protocol/failure.ts";
import { NO_SPEND, type Outcome } from "../../core/protocol/outcome.ts";
import { agentNamed } from "../../store/settings.ts";
import { readTree } from "../../system/files/file-tree.ts";
import { ifThere, readFrom, replaceFile } from "../../system/files/files.ts";
import { heads } from "../../system/git/branches.ts";
import { commitWork } from "../../system/git/commit-work.ts";
import { headOf } from "../../system/git/places.ts";
import { git } from "../../system/git/run.ts";
import type { Context } from "../../turns/context.ts";
import { type Conversation, converse, emptyResult } from "../../turns/conversation.ts";
import { commitFault } from "../../turns/folders/task-commit.ts";
import { readyWorktree } from "../../turns/folders/worktree.ts";
import { TurnJob } from "../../turns/job.ts";
import { launchFor, transcriptPath } from "../../turns/launch.ts";
import type { RunEvent } from "../../turns/run-event.ts";
import { dropSession } from "../../turns/sessions.ts";
import { pack, unpack, unpackState } from "../file-transfer.ts";
import { jobRef, RemoteFault } from "../git-remote.ts";
import { pause } from "../pause.ts";
import { unfitness, withinCeiling } from "../roster.ts";
import { entrySchema, readWire, type TurnPayload, type TurnResult } from "../wire.ts";
import type { WorkerContext } from "./context.ts";
import type { JobChannel } from "./job-channel.ts";
import { withReplica } from "./replica.ts";

/** The pauses between tries to push a turn's work. */
const PUSH_PAUSES_MS = [1000, 5000, 15_000, 60_000, 180_000];

/**
 * Runs a turn on a worker as the engine runs one locally, in the worker's worktree and against a replica of the
 * workspace.
 */
export async function takeTurn(worker: WorkerContext, payload: TurnPayload, channel: JobChannel): Promise<TurnResult> {
  const state = unpackState<State>(payload.state);
  const turn = state.turns.get(payload.turn);
  if (turn?.agent !== payload.agent) throw new UnrecoverableError("the job's snapshot lacks its turn");
  if (channel.signal.aborted) return untaken(payload, { kind: "interrupted" });
  const job = new TurnJob(turn);
  channel.signal.addEventListener("abort", () => job.stop("it was stopped"));
  const repo = await worker.clone.fetch(channel.id, payload);
  const home = join(worker.folder, "agents", payload.source, payload.agent);
  const replica = { ...payload, home, state, repo, emit: (event: RunEvent) => pass(event, channel) };

  worker.say(`${turn.agent} works on ${turn.task} (turn ${turn.id})`);
  const result = await withReplica(replica, (context) =>
    worker.clone.withSlot(turn.agent, (slot) => work({ worker, payload, channel, context, job }, slot)),
  ).catch((error: Error) => {
    // Do not let BullMQ retry: the agent may already have spent money, so only the run may start another turn.
    throw new UnrecoverableError(error.message);
  });
  const { outcome } = result.conversation;
  worker.say(`turn ${turn.id} ${outcome.kind === "exited" ? "ended" : describeOutcome(outcome)}`);
  return result;
}

interface Taking {
  worker: WorkerContext;
  payload: TurnPayload;
  channel: JobChannel;
  context: Context;
  job: TurnJob;
}

async function work(taking: Taking, slot: string): Promise<TurnResult> {
  const { worker, payload, channel, context, job } = taking;
  const { workspace, settings, repo } = context;
  const objection = unfitness(worker.info, agentNamed(settings, payload.agent));
  if (objection || !repo) throw new Failure(`it ${objection}`);
  if (!payload.resume) dropSession(workspace, payload.agent);
  let cwd: string;
  try {
    const worktree = readyWorktree(
      context,
      { name: slot, from: payload.commit, forAgent: true },
      channel.signal,
      !payload.conflicts,
    );
    [cwd] = await Promise.all([worktree, showBranches(taking)]);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return untaken(payload, job.stopped ? { kind: "interrupted" } : { kind: "unusable", detail: error.message });
  }

  const shipped = new Set(payload.files.map(({ path }) => path));
  const conversation = await runAgent(taking, cwd, shipped);
  const kept = await commitWork(repo, cwd, { message: `Turn ${payload.turn}`, author: payload.agent, hooks: false });
  const head = headOf(cwd) ?? payload.commit;
  if (head !== payload.commit) await handIn(taking, head);
  const sent = [...readTree(workspace.path("chatrooms"), "chatrooms/")].filter(([path]) => !shipped.has(path));
  return {
    turn: payload.turn,
    // Do not report conflict markers. The run finds those itself, as it knows what was merged.
    conversation: { ...conversation, fault: kept.kind === "unresolved" ? undefined : commitFault(kept) },
    commit: head === payload.commit ? undefined : head,
    files: pack(sent, (text) => context.note(text)),
  };
}

async function runAgent(
  { worker, payload, channel, context, job }: Taking,
  cwd: string,
  shipped: Set<string>,
): Promise<Conversation> {
  const { workspace, settings } = context;
  const prompt = payload.prompt
    .replaceAll(payload.paths.cwd, () => cwd)
    .replaceAll(payload.paths.workspace, () => workspace.root);
  const heard = new Set<string>();
  channel.onTold = (told) => {
    for (const file of told.filter(({ path }) => !heard.has(path))) {
      unpack(workspace, [file]);
      for (const paths of [heard, shipped]) paths.add(file.path);
      job.tell(file.path.replace("chatrooms/", ""));
    }
  };
  channel.gather = transcriptReader(transcriptPath(workspace, payload.turn), channel);
  const launch = launchFor(workspace, withinCeiling(settings, worker.info), job.turn, cwd, prompt);
  // Use the job's id as the mark. Otherwise a run recovering on this machine would kill these processes as its own
  // leftovers.
  launch.env.ROUNDS_TURN_MARK = channel.id;
  try {
    const { session: _, ...conversation } = await converse(context, job, launch);
    return conversation;
  } finally {
    channel.gather();
    channel.gather = channel.onTold = undefined;
  }
}

/** Each call reports the whole lines that have been added since the last. */
function transcriptReader(path: string, channel: JobChannel): () => void {
  let offset = 0;
  return () => {
    const bytes = ifThere(() => readFrom(path, offset)) ?? Buffer.alloc(0);
    const whole = bytes.subarray(0, bytes.lastIndexOf("\n") + 1);
    offset += whole.length;
    const entries = `${whole}`.split("\n").flatMap((text) => readWire(entrySchema, text) ?? []);
    if (entries.length > 0) channel.report({ kind: "transcript", entries });
  };
}

function pass(event: RunEvent, channel: JobChannel): void {
  if (event.kind === "note") channel.report({ kind: "note", text: event.text });
  else if (event.kind === "bot-busy" && event.busy)
    channel.report({ kind: "progress", activity: "setup", spend: NO_SPEND });
  else if (event.kind === "progress")
    channel.report({ kind: "progress", activity: event.progress.activity, spend: event.progress.spend });
}

/** Makes the replica's project a view of the clone's commits, so that the agent can look up a task's change. */
async function showBranches({ worker, payload, context, job }: Taking): Promise<void> {
  const { project } = context.workspace;
  const { branch } = workOf(context.state, job.turn.task ?? "");
  if (!branch) return;
  await git(project, ["init", "--quiet"]);
  replaceFile(join(project, ".git/objects/info/alternates"), `${join(worker.clone.top, ".git/objects")}\n`);
  const input = `update ${heads(branch.name)} ${payload.commit}\nupdate ${heads(branch.goal)} ${payload.base}\n`;
  await git(project, ["update-ref", "--stdin"], { input });
}

/** Pushes the turn's work. If the job was abandoned or the push fails, the work stays in the clone. */
async function handIn({ worker, payload, channel }: Taking, commit: string): Promise<void> {
  let why = "the run has given the turn up";
  for (const ms of [0, ...PUSH_PAUSES_MS]) {
    await pause(ms, channel.signal);
    if (!(await channel.holdsLease())) break;
    try {
      return await worker.clone.remote.push(commit, jobRef(payload.source, channel.id, "out"));
    } catch (error) {
      if (!(error instanceof RemoteFault)) throw error;
      why = error.message;
      channel.report({ kind: "note", text: why });
    }
  }
  const branch = `rounds/saved/${payload.turn}`;
  await git(worker.clone.top, ["update-ref", heads(branch), commit]);
  throw new Failure(`its work stays on ${branch} in ${worker.clone.top}: ${why}`);
}

const untaken = ({ turn }: TurnPayload, outcome: Outcome): TurnResult => ({
  turn,
  conversation: emptyResult(outcome),
  files: [],
});
