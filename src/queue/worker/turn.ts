import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { UnrecoverableError } from "bullmq";
import { describeOutcome } from "../../board/aftermath.ts";
import { type State, workOf } from "../../board/state.ts";
import type { Context, RunEvent } from "../../engine/context.ts";
import { commitFault, readyWorktree } from "../../engine/sites/worktree.ts";
import { type Conversation, converse, wordless } from "../../engine/turn/conversation.ts";
import { TurnJob } from "../../engine/turn/job.ts";
import { launchFor, transcriptPath } from "../../engine/turn/launch.ts";
import { dropSession } from "../../engine/turn/sessions.ts";
import { heads } from "../../git/branches.ts";
import { commitWork } from "../../git/commit-work.ts";
import { git } from "../../git/run.ts";
import { Failure } from "../../protocol/failure.ts";
import { NO_SPEND, type Outcome } from "../../protocol/outcome.ts";
import { readTree } from "../../workspace/files/file-tree.ts";
import { ifThere, readFrom, replaceFile } from "../../workspace/files/files.ts";
import { agentNamed } from "../../workspace/setup.ts";
import { jobRef, RemoteFault } from "../git-remote.ts";
import { pack, unpack, unpackState } from "../parcel.ts";
import { unfitness } from "../roster.ts";
import { entrySchema, readWire, type TurnOrder, type TurnResult } from "../wire.ts";
import type { Line } from "./line.ts";
import type { Shop } from "./shop.ts";
import { withStandIn } from "./stand-in.ts";

/** The pauses between tries to push a turn's work. */
const PUSH_PAUSES_MS = [1000, 5000, 15_000, 60_000, 180_000];

/** Runs a turn as the engine runs one at home, in a worktree of the worker's and against a stand-in workspace. */
export async function takeTurn(shop: Shop, order: TurnOrder, line: Line): Promise<TurnResult> {
  const state = unpackState<State>(order.state);
  const turn = state.turns.get(order.turn);
  if (turn?.agent !== order.agent) throw new UnrecoverableError("the job's snapshot lacks its turn");
  if (line.signal.aborted) return untaken(order, { kind: "interrupted" });
  const job = new TurnJob(turn);
  line.signal.addEventListener("abort", () => job.stop("it was stopped"));
  const repo = await shop.clone.fetch(line.id, order);
  const home = join(shop.folder, "agents", order.source, order.agent);
  const standIn = { ...order, home, state, repo, emit: (event: RunEvent) => pass(event, line) };

  shop.say(`${turn.agent} works on ${turn.task} (turn ${turn.id})`);
  const result = await withStandIn(standIn, (context) =>
    shop.clone.withSlot(turn.agent, (slot) => work({ shop, order, line, context, job }, slot)),
  ).catch((error: Error) => {
    // The agent may have run, and paid for it. Only the run can decide on another turn.
    throw new UnrecoverableError(error.message);
  });
  const { outcome } = result.conversation;
  shop.say(`turn ${turn.id} ${outcome.kind === "exited" ? "ended" : describeOutcome(outcome)}`);
  return result;
}

interface Taking {
  shop: Shop;
  order: TurnOrder;
  line: Line;
  context: Context;
  job: TurnJob;
}

async function work(taking: Taking, slot: string): Promise<TurnResult> {
  const { shop, order, line, context, job } = taking;
  const { workspace, setup, repo } = context;
  const objection = unfitness(shop.offer, agentNamed(setup, order.agent));
  if (objection || !repo) throw new Failure(`it ${objection}`);
  if (!order.resume) dropSession(workspace, order.agent);
  let cwd: string;
  try {
    const worktree = readyWorktree(context, { name: slot, from: order.commit }, line.signal, !order.conflicts);
    [cwd] = await Promise.all([worktree, showBranches(taking)]);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return untaken(order, job.stopped ? { kind: "interrupted" } : { kind: "unusable", detail: error.message });
  }

  const shipped = new Set(order.files.map(({ path }) => path));
  const conversation = await talk(taking, cwd, shipped);
  const kept = await commitWork(repo, cwd, { message: `Turn ${order.turn}`, author: order.agent, hooks: false });
  const head = kept.kind === "gone" ? order.commit : await git(cwd, ["rev-parse", "HEAD"]);
  if (head !== order.commit) await handIn(taking, head);
  const sent = [...readTree(workspace.path("chatrooms"), "chatrooms/")].filter(([path]) => !shipped.has(path));
  return {
    turn: order.turn,
    // The run finds conflict markers itself, as it knows what was merged.
    conversation: { ...conversation, fault: kept.kind === "unresolved" ? undefined : commitFault(kept) },
    commit: head === order.commit ? undefined : head,
    files: pack(sent, (text) => context.note(text)),
  };
}

async function talk({ order, line, context, job }: Taking, cwd: string, shipped: Set<string>): Promise<Conversation> {
  const { workspace, setup } = context;
  const prompt = order.prompt
    .replaceAll(order.paths.cwd, () => cwd)
    .replaceAll(order.paths.workspace, () => workspace.root);
  const heard = new Set<string>();
  line.onTold = (told) => {
    for (const file of told.filter(({ path }) => !heard.has(path))) {
      unpack(workspace, [file]);
      for (const paths of [heard, shipped]) paths.add(file.path);
      job.tell(file.path.replace("chatrooms/", ""));
    }
  };
  line.gather = transcriptReader(transcriptPath(workspace, order.turn), line);
  const launch = launchFor(workspace, setup, job.turn, cwd, prompt);
  // A run on this same machine ends all that bears its turn's mark when it recovers.
  launch.env.ROUNDS_TURN_MARK = line.id;
  try {
    const { session: _, ...conversation } = await converse(context, job, launch);
    return conversation;
  } finally {
    line.gather();
    line.gather = line.onTold = undefined;
  }
}

/** Each call reports the whole lines that have been added since the last. */
function transcriptReader(path: string, line: Line): () => void {
  let offset = 0;
  return () => {
    const bytes = ifThere(() => readFrom(path, offset)) ?? Buffer.alloc(0);
    const whole = bytes.subarray(0, bytes.lastIndexOf("\n") + 1);
    offset += whole.length;
    const entries = `${whole}`.split("\n").flatMap((text) => readWire(entrySchema, text) ?? []);
    if (entries.length > 0) line.report({ kind: "transcript", entries });
  };
}

function pass(event: RunEvent, line: Line): void {
  if (event.kind === "note") line.report({ kind: "note", text: event.text });
  else if (event.kind === "bot-busy" && event.busy)
    line.report({ kind: "progress", activity: "setup", spend: NO_SPEND });
  else if (event.kind === "progress")
    line.report({ kind: "progress", activity: event.progress.activity, spend: event.progress.spend });
}

/** Makes the stand-in's project a view of the clone's commits, so that the agent can look up a task's change. */
async function showBranches({ shop, order, context, job }: Taking): Promise<void> {
  const { project } = context.workspace;
  const { branch } = workOf(context.state, job.turn.task ?? "");
  if (!branch) return;
  await git(project, ["init", "--quiet"]);
  replaceFile(join(project, ".git/objects/info/alternates"), `${join(shop.clone.top, ".git/objects")}\n`);
  const input = `update ${heads(branch.name)} ${order.commit}\nupdate ${heads(branch.goal)} ${order.base}\n`;
  await git(project, ["update-ref", "--stdin"], { input });
}

/** Work that nobody is waiting for any more, or that cannot be pushed, stays in the clone. */
async function handIn({ shop, order, line }: Taking, commit: string): Promise<void> {
  let why = "the run has given the turn up";
  for (const pause of [0, ...PUSH_PAUSES_MS]) {
    await sleep(pause, undefined, { signal: line.signal }).catch(() => {});
    if (!(await line.holdsLease())) break;
    try {
      return await shop.clone.remote.push(commit, jobRef(order.source, line.id, "out"));
    } catch (error) {
      if (!(error instanceof RemoteFault)) throw error;
      why = error.message;
      line.report({ kind: "note", text: why });
    }
  }
  const branch = `rounds/saved/${order.turn}`;
  await git(shop.clone.top, ["update-ref", heads(branch), commit]);
  throw new Failure(`its work stays on ${branch} in ${shop.clone.top}: ${why}`);
}

const untaken = ({ turn }: TurnOrder, outcome: Outcome): TurnResult => ({
  turn,
  conversation: wordless(outcome),
  files: [],
});
