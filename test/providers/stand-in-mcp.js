// Stands in for `rounds mcp`: it logs each call to the file that it is given, and refuses the summary "refuse".
import { appendFileSync } from "node:fs";
import { createInterface } from "node:readline";

const inputSchema = { type: "object", properties: { summary: { type: "string" } } };

const answers = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "stand-in", version: "1.0.0" },
  }),
  "tools/list": () => ({ tools: ["end_turn", "look_up"].map((name) => ({ name, description: name, inputSchema })) }),
  "tools/call": ({ name, arguments: input }) => {
    if (input.summary === "refuse") return { isError: true, content: [{ type: "text", text: "refused" }] };
    appendFileSync(process.argv[2], `${JSON.stringify({ name, input, agent: process.env.ROUNDS_AGENT })}\n`);
    return { content: [{ type: "text", text: "posted" }] };
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  const answer = answers[method] ? { result: answers[method](params) } : { error: { code: -32601, message: method } };
  console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
}
