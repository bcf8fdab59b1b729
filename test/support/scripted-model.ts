// A scripted model on loopback, for the real agent CLIs to talk to. One server speaks to them all.
//
//   const model = await scriptedModel(({ agent, phase, step }) => {
//     if (agent === "alice" && phase === "execute" && step === 0) return write(join(project, "a.txt"), "hello");
//     return endTurn({ summary: "done" });
//   });
//   const env = scrubbedEnv(home, { model });   // from scrubbed-env.ts; use it as the child's whole environment
//   …
//   model.requests   // every `Asked`, in order
//   await model.close();
//
// The script gets an `Asked` and returns (or resolves to) one reply, or a list of them for one response.
// `steps(a, [b, c], d)` is the script that answers step 0 with a, step 1 with b and c, and so on, and then says "done".
// Paths in `write`, `edit` and `read` are absolute. Claude Code refuses to overwrite or edit a file that it has not read.
// An error thrown by the script is answered with HTTP 400, and thrown again by `close`.
import { once } from "node:events";
import { createServer } from "node:http";
import { text as bodyOf } from "node:stream/consumers";
import { dialectOf } from "./scripted-dialects.ts";

export interface Asked {
  provider: "claude" | "codex" | "gemini" | "copilot" | "opencode";
  /** From the first line of the latest briefing, such as `# Round 3, execute: alice, T-007`. */
  heading: string;
  round: number;
  phase: string;
  agent: string;
  task?: string;
  /** The latest briefing in full. */
  briefing: string;
  /** How many responses the model has given since that briefing. */
  step: number;
  /** What the user said since the model's last response: the briefing at step 0, or a reminder. */
  prompt: string;
  /** What the tool calls of the model's last response returned. */
  results: string[];
  path: string;
  /** The request's body as it was sent, parsed, and its size. */
  raw: string;
  // biome-ignore lint/suspicious/noExplicitAny: each API has its own shape
  body: any;
  bytes: number;
}

export const say = (text) => ({ kind: "text", text });
export const shell = (command) => ({ kind: "shell", command });
export const write = (path, content) => ({ kind: "write", path, content });
export const edit = (path, before, after) => ({ kind: "edit", path, before, after });
export const read = (path) => ({ kind: "read", path });
export const mcp = (name, input = {}, server = "rounds") => ({ kind: "mcp", server, name, input });
export const endTurn = (input = { summary: "done" }) => mcp("end_turn", input);
/** A tool by the name that this CLI gives it. */
export const tool = (name, input) => ({ kind: "tool", name, input });
/** `fields` go into the error beside its message. */
export const httpError = (status, message = "scripted failure", headers = {}, fields = {}) => ({
  kind: "error",
  status,
  message,
  headers,
  fields,
});
/** A reply whose response carries these headers. */
export const withHeaders = (headers, reply) => ({ ...reply, headers });
/** Never answers. */
export const hang = () => ({ kind: "hang" });

export const steps =
  (...replies) =>
  ({ step }) =>
    replies[step] ?? say("done");

/** What every response claims to have used. */
export const USAGE = { input: 1000, output: 100 };

const HEADING = /^# Round (\d+), (\w+): ([^\s,]+)(?:, (\S+))?.*/m;

export async function scriptedModel(script: (asked: Asked) => unknown) {
  const requests: Asked[] = [];
  const faults = [];
  const server = createServer(async (request, response) => {
    const raw = await bodyOf(request).catch(() => "");
    const dialect = dialectOf(request.url, request.headers);
    if (!dialect || !raw) return response.writeHead(404).end();
    const asked = { ...askedIn(raw, dialect), path: request.url };
    requests.push(asked);
    let replies = [];
    try {
      replies = [(await script(asked)) ?? say("done")].flat();
    } catch (fault) {
      faults.push(fault);
      replies = [httpError(400, String(fault))];
    }
    const [first] = replies;
    if (first.kind === "hang") return;
    if (first.kind === "error") {
      response.writeHead(first.status, { "content-type": "application/json", ...first.headers });
      return response.end(JSON.stringify(dialect.error(first)));
    }
    response.writeHead(200, { "content-type": "text/event-stream", ...first.headers });
    for (const event of dialect.respond(replies, {
      id: crypto.randomUUID().slice(0, 8),
      body: asked.body,
      usage: USAGE,
    })) {
      if (event.type) response.write(`event: ${event.type}\n`);
      response.write(`data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`);
    }
    response.end();
  });
  // Codex tries a WebSocket first, which some networks and accounts refuse.
  server.on("upgrade", (_, socket) => socket.end("HTTP/1.1 403 Forbidden\r\ncontent-length: 0\r\n\r\n"));
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,

    async close() {
      server.close().closeAllConnections();
      if (faults.length > 0) throw faults[0];
    },
  };
}

function askedIn(raw, dialect) {
  const body = JSON.parse(raw);
  const parts = dialect.conversation(body);
  const start = parts.findLastIndex((part) => part.from === "user" && HEADING.test(part.text));
  const match = HEADING.exec(parts[start]?.text ?? "");
  const [heading = "", round = 0, phase = "", agent = "", task] = match ?? [];
  const turn = parts.slice(Math.max(start, 0));
  const latest = turn.slice(turn.findLastIndex((part) => part.from === "model") + 1);
  const textsFrom = (from) => latest.filter((part) => part.from === from).map((part) => part.text);
  return {
    provider: dialect.provider,
    heading,
    round: Number(round),
    phase,
    agent,
    task,
    briefing: match ? parts[start].text.slice(match.index) : "",
    step: turn.filter((part, index) => part.from === "model" && turn[index - 1]?.from !== "model").length,
    prompt: textsFrom("user").join("\n"),
    results: textsFrom("tool"),
    raw,
    body,
    bytes: Buffer.byteLength(raw),
  };
}
