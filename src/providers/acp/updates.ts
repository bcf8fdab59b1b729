import type {
  RequestPermissionRequest,
  RequestPermissionResponse,
  SessionUpdate,
  ToolCallUpdate,
} from "@agentclientprotocol/sdk";
import { callLine } from "../output/call-line.ts";
import type { ClientEvent, Job } from "./job.ts";
import { allows, commandOf, inputOf, isEdit, isToolOf, pathsOf } from "./permission.ts";

/** Commands that many agents run without asking, since they only read. */
const READS = /^(ls|cat|head|tail|wc|pwd|echo|grep|rg|which|cd)( [^;&|<>`$\n]*)?$/;

type Call = ToolCallUpdate & { shown?: true; answer?: "allowed" | "refused" };

/** Turns an agent's updates into events, and answers its permission requests. */
export class Updates {
  /** Whether the last event was a refusal. Some agents end their turn after one. */
  justRefused = false;
  /** `end_turn` was accepted. */
  ended = false;
  readonly #calls = new Map<string, Call>();
  #words = "";

  constructor(
    private readonly job: Job,
    private readonly emit: (event: ClientEvent) => void,
  ) {}

  take(update: SessionUpdate): void {
    if (update.sessionUpdate === "agent_message_chunk" && update.content.type === "text") {
      this.#words += update.content.text;
      this.justRefused = false;
    }
    if (update.sessionUpdate !== "tool_call" && update.sessionUpdate !== "tool_call_update") return;
    const call = this.#merge(update);
    if (call.status === "in_progress") this.#show(call);
    if (call.status === "completed" || call.status === "failed") this.#finish(call);
  }

  answer({ toolCall, options }: RequestPermissionRequest): RequestPermissionResponse {
    const call = this.#merge(toolCall);
    const allowed = allows(this.job.rules, call);
    // Never choose an "always" option: it would outlast this turn and its permission level.
    const option = options.find(({ kind }) => kind === (allowed ? "allow_once" : "reject_once"));
    call.answer = allowed && option ? "allowed" : "refused";
    this.justRefused = call.answer === "refused";
    this.#show(call);
    if (this.justRefused) this.emit({ kind: "refused", ...described(call), edit: isEdit(call) });
    return { outcome: option ? { outcome: "selected", optionId: option.optionId } : { outcome: "cancelled" } };
  }

  /** Text is streamed in chunks, and is complete once any other update arrives. */
  flush(): void {
    if (this.#words.trim()) this.emit({ kind: "text", text: this.#words });
    this.#words = "";
  }

  /** An update has only the fields that changed. A request for a folder does not change what the call is. */
  #merge(update: ToolCallUpdate): Call {
    this.flush();
    const known = this.#calls.get(update.toolCallId);
    const given = Object.entries(update).filter(([, value]) => value !== null && value !== undefined);
    const call: Call = { ...known, ...Object.fromEntries(given), toolCallId: update.toolCallId };
    if (known?.kind && update.kind === "other") Object.assign(call, { kind: known.kind, title: known.title });
    if (!update.locations?.length) call.locations = known?.locations;
    call.rawInput = { ...(known && inputOf(known)), ...inputOf(update) };
    this.#calls.set(call.toolCallId, call);
    return call;
  }

  #show(call: Call): void {
    if (!call.shown) this.emit({ kind: "tool-call", ...described(call) });
    call.shown = true;
  }

  #finish(call: Call): void {
    const failed = call.status === "failed";
    const texts = (call.content ?? []).flatMap((item) =>
      item.type === "content" && item.content.type === "text" ? item.content.text : [],
    );
    this.#show(call);
    this.emit({ kind: "tool-result", text: texts.join("\n"), failed });
    this.#calls.delete(call.toolCallId);
    if (failed) return;
    const { tool, input } = described(call);
    this.ended ||=
      (isToolOf("rounds", tool) && tool.includes("end_turn")) || /^rounds end-turn/.test(`${input.command}`);
    const changes = isEdit(call) || (call.kind === "execute" && !READS.test(commandOf(call)));
    if (!changes || call.answer || allows(this.job.rules, call)) return;
    const { title, rules, cwd } = this.job;
    const detail = `${title} did not ask before \`${callLine(tool, input, cwd)}\`, so rounds cannot hold it to \`${rules.level}\`. Set it to ask before edits and commands${rules.level === "edit" ? ", or give its role `permissions: bypass`" : ""}.`;
    this.emit({ kind: "fatal", outcome: { kind: "unusable", detail } });
  }
}

function described(call: ToolCallUpdate): { tool: string; input: Record<string, unknown> } {
  if (call.kind === "execute") return { tool: "Shell", input: { command: commandOf(call) } };
  const [path] = pathsOf(call);
  if (path && (isEdit(call) || call.kind === "read")) return { tool: isEdit(call) ? "Edit" : "Read", input: { path } };
  return { tool: call.name ?? call.title ?? call.kind ?? "tool", input: inputOf(call) };
}
