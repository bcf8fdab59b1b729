// Claude Code as a function in the test's process, for tests of what rounds does with a turn. Rounds builds its real
// command line, reads its events and serves its tools, at a small part of the real CLI's cost.
//
//   const model = await standInClaude(home, script);   // `script` and `model.requests` are as for `scriptedModel`
//
// It keeps, resumes, forks and rewinds sessions, counts spend, and stops at `end_turn`, `--max-turns` and
// `--max-budget-usd`. Its replies are `say`, `shell`, `write`, `mcp`, `endTurn`, `hang`, `prints` and one of `FAILURES`.
// It enforces no permissions and reads no settings, so a test of those needs the real CLI.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { readOrEmpty } from "../../src/system/files/files.ts";
import { puppet } from "./puppet.ts";
import { say, USAGE } from "./scripted-model.ts";

const DEFAULT_MODEL = "claude-opus-5-6";
const HEADING = /^# Round (\d+), (\w+): ([^\s,]+)(?:, (\S+))?.*/m;

const API_KEY = { auth: { loggedIn: true, apiKeySource: "ANTHROPIC_API_KEY" }, usdPerRequest: 0.006 };

/** An account that the scripted model's API key cannot play. */
export const SUBSCRIPTION = { auth: { loggedIn: true, authMethod: "claude.ai" }, usdPerRequest: 30 };

/** A reply that prints an event as it is. */
export const prints = (event) => ({ kind: "event", event });

/** Puts it on the PATH of a scrubbed environment that has no `claude`. */
export async function standInClaude(home, script, account = API_KEY) {
  const requests = [];
  const answer = async (asked) => {
    requests.push(asked);
    return [(await script(asked)) ?? say("done")].flat();
  };
  const prelude = `export CLAUDE_PID=$$
  case "$1" in
    --version) echo "2.1.358 (Claude Code)"; exit ;;
    auth) echo '${JSON.stringify(account.auth)}'; exit ;;
  esac`;
  const program = await puppet((self) => new Turn(self, answer, account.usdPerRequest).take(), prelude);
  // `wx`, as a link to the pinned CLI must never be written through.
  writeFileSync(join(home, "bin", "claude"), program, { mode: 0o755, flag: "wx" });
  return { requests };
}

/** One process. A session is a file of messages that each name their parent, so a rewind starts a branch. */
class Turn {
  messages = [];
  requests = 0;

  constructor(
    readonly self,
    readonly answer,
    readonly usdPerRequest,
  ) {
    this.session = this.option("--session-id") ?? this.option("--resume");
    this.model = this.option("--model") ?? DEFAULT_MODEL;
  }

  /** Gives the exit code. */
  async take() {
    const { message } = await this.readLine();
    if (!this.resume()) return this.end({ is_error: true, errors: ["No conversation found with that session ID"] });
    const mcp_servers = [{ name: "rounds", status: "connected" }];
    await this.print({ type: "system", subtype: "init", session_id: this.session, model: this.model, mcp_servers });
    this.remember("user", message.content);
    for (;;) {
      const replies = await this.answer(this.asked());
      const [first] = replies;
      if (first.kind === "hang") await new Promise(() => {});
      if (first.kind === "error") {
        for (const event of first.printed) await this.print(event);
        return 1;
      }
      if (!(await this.respond(replies))) return this.end({ is_error: false });
      if (this.requests >= this.option("--max-turns")) return this.end({ is_error: true, subtype: "error_max_turns" });
      if (this.requests * this.usdPerRequest >= this.option("--max-budget-usd"))
        return this.end({ is_error: true, subtype: "error_max_budget_usd" });
    }
  }

  /** Whether the model is to be asked again. */
  private async respond(replies) {
    const id = `request-${++this.requests}`;
    // The output is counted only in the result.
    const usage = { input_tokens: USAGE.input, output_tokens: 1 };
    const uuid = this.remember("model", JSON.stringify(replies));
    const show = (block) =>
      this.print({ type: "assistant", uuid, message: { id, model: this.model, usage, content: [block] } });
    let [called, ended] = [false, false];
    for (const reply of replies) {
      if (reply.kind === "event") await this.print(reply.event);
      else if (reply.kind === "text") await show({ type: "text", text: reply.text });
      else {
        const { name, input, run } = this.toolFor(reply);
        const tool_use_id = crypto.randomUUID();
        await show({ type: "tool_use", id: tool_use_id, name, input });
        const { text, is_error } = await run();
        const content = [{ type: "tool_result", tool_use_id, content: text, is_error }];
        await this.print({ type: "user", uuid: this.remember("tool", text), message: { content } });
        called = true;
        ended ||= name === "mcp__rounds__end_turn" && !is_error;
      }
    }
    return called && !ended;
  }

  private toolFor({ kind, command, path, content, name, input }) {
    if (kind === "mcp") return { name: `mcp__rounds__${name}`, input, run: () => this.callRounds(name, input) };
    if (kind === "shell") {
      const run = async () => ({ text: (await this.self.output(`(${command}\n) < /dev/null`)).trim() });
      return { name: "Bash", input: { command }, run };
    }
    if (kind !== "write") throw new Error(`The stand-in for Claude Code has no reply of the kind ${kind}.`);
    const run = () => {
      put(resolve(this.self.cwd, path), content);
      return { text: "File created" };
    };
    return { name: "Write", input: { file_path: path, content }, run };
  }

  private async callRounds(name, input) {
    const send = async (method, params) => {
      const request = { subtype: "mcp_message", message: { jsonrpc: "2.0", id: 1, method, params } };
      await this.print({ type: "control_request", request_id: method, request });
      return (await this.readLine()).response.response.mcp_response;
    };
    const clientInfo = { name: "stand-in", version: "1" };
    this.connected ??= await send("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo });
    const { result, error } = await send("tools/call", { name, arguments: input });
    return error ? { text: error.message, is_error: true } : { text: result.content[0].text, is_error: result.isError };
  }

  private async end(result) {
    const { requests } = this;
    const used = {
      costUSD: requests * this.usdPerRequest,
      inputTokens: requests * USAGE.input,
      outputTokens: requests * USAGE.output,
    };
    const usage = { [this.model]: used };
    await this.print({ type: "result", session_id: this.session, model_usage_since_last_result: usage, ...result });
    return result.is_error ? 1 : 0;
  }

  /** The scripted model's `Asked`, with the command line as `args`. */
  private asked() {
    const { messages, model } = this;
    const start = messages.findLastIndex(({ from, text }) => from === "user" && HEADING.test(text));
    const [heading = "", round = 0, phase = "", agent = "", task] = HEADING.exec(messages[start]?.text ?? "") ?? [];
    const turn = messages.slice(Math.max(start, 0));
    const latest = turn.slice(turn.findLastIndex(({ from }) => from === "model") + 1);
    const textsFrom = (sender) => latest.filter(({ from }) => from === sender).map(({ text }) => text);
    const system = [this.option("--append-system-prompt-file"), join(this.self.cwd, "CLAUDE.md")].map(readOrEmpty);
    const body = { model, system, tools: this.option("--tools"), messages: [...messages] };
    return {
      ...{ heading, round: Number(round), phase, agent, task, briefing: messages[start]?.text ?? "" },
      step: turn.filter(({ from }) => from === "model").length,
      prompt: textsFrom("user").join("\n"),
      results: textsFrom("tool"),
      raw: JSON.stringify(body),
      body,
      args: this.self.args,
    };
  }

  /** False if the session is lost. */
  private resume() {
    const id = this.option("--resume");
    if (!id) return true;
    const all = readOrEmpty(this.fileOf(id)).split("\n").slice(0, -1).map(JSON.parse);
    const find = (wanted) => all.find(({ uuid }) => uuid === wanted);
    const last = find(this.option("--resume-session-at") ?? all.at(-1)?.uuid);
    for (let message = last; message; message = find(message.parent)) this.messages.unshift(message);
    if (id !== this.session) for (const message of this.messages) this.store(message);
    return !!last;
  }

  private remember(from, text) {
    const message = { uuid: crypto.randomUUID(), parent: this.messages.at(-1)?.uuid, from, text };
    this.messages.push(message);
    this.store(message);
    return message.uuid;
  }

  private store = (message) => put(this.fileOf(this.session), `${JSON.stringify(message)}\n`, "a");

  private option(name) {
    const { args } = this.self;
    if (args.includes(name)) return args[args.indexOf(name) + 1];
    return args.find((arg) => arg.startsWith(`${name}=`))?.slice(name.length + 1);
  }

  private fileOf = (session) => join(this.self.env.HOME, ".claude", "projects", `${session}.jsonl`);

  private print = (event) => this.self.print(JSON.stringify(event));

  /** Rounds writes a line only when asked, so `head` cannot read past it. The input ends only when rounds has died. */
  private async readLine() {
    const line = await this.self.output("head -n 1");
    return line.endsWith("\n") ? JSON.parse(line) : this.self.output("exit 1");
  }
}

function put(path, text, flag = "w") {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text, { flag });
}
