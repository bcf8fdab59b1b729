import { type CallToolResult, type Tool as ListedTool, Server } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import * as z from "zod/mini";
import type { Caller } from "../api/caller.ts";
import { Failure } from "../core/protocol/failure.ts";
import { version } from "../installation.ts";
import type { Workspace } from "../store/workspace.ts";
import { TOOLS } from "./tools.ts";

/** Serves one agent's tools on standard input and output. */
export const serve = (workspace: Workspace, caller: Caller): Promise<void> =>
  toolServer(workspace, caller).connect(new StdioServerTransport());

export function toolServer(workspace: Workspace, caller: Caller): Server {
  const server = new Server({ name: "rounds", version }, { capabilities: { tools: {} } });
  let endedAs: string | undefined;

  server.setRequestHandler("tools/list", () => ({
    tools: Object.entries(TOOLS).map(([name, { description, shown, readOnly }]): ListedTool => {
      const { $schema: _dialect, ...schema } = z.toJSONSchema(shown, { io: "input" });
      return {
        name,
        description,
        inputSchema: schema as ListedTool["inputSchema"],
        annotations: readOnly ? { readOnlyHint: true } : undefined,
      };
    }),
  }));

  server.setRequestHandler("tools/call", async ({ params: { name, arguments: given = {} } }) => {
    const tool = Object.hasOwn(TOOLS, name) ? TOOLS[name] : undefined;
    if (!tool) return reply(`There is no tool ${name}. The tools are ${Object.keys(TOOLS).join(", ")}.`, true);
    const input = tool.accepts.safeParse(given);
    if (!input.success) return reply(`Nothing was posted. ${input.error.issues.map(describeIssue).join(" ")}`, true);
    // Deduplicate `end_turn`: a model that repeats its last call must not create its tasks twice.
    const ending = name === "end_turn" && caller.turn ? JSON.stringify(given) : undefined;
    if (ending && ending === endedAs) return reply("Your turn is already over.");
    try {
      const text = await tool.call(input.data, workspace, caller);
      endedAs = ending ?? endedAs;
      return reply(text);
    } catch (error) {
      if (error instanceof Failure) return reply(error.message, true);
      throw error;
    }
  });
  return server;
}

const reply = (text: string, isError = false): CallToolResult => ({ content: [{ type: "text", text }], isError });

const describeIssue = (issue: z.core.$ZodIssue): string =>
  `${issue.path.join(".")} must be ${"expected" in issue ? `of type ${issue.expected}` : "as the tool's schema says"}.`;
