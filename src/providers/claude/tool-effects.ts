import type { ToolEffect } from "../provider.ts";
import { EDIT_TOOLS, READ_TOOLS } from "./file-access.ts";

const WRITES_NOTHING = /^(WebFetch|WebSearch|ToolSearch|mcp__rounds__(?!end_turn)\w+)$/;
const DETACHES = /run_in_background":true|\b(nohup|setsid|disown|daemon|detach)\b|[^&>|]&(?![&>])/;

/** A tool that is not known, such as a subagent or one of the user's, may go on working after it has returned. */
export function effectOf(tool: string, input: string): ToolEffect {
  if (READ_TOOLS.includes(tool) || WRITES_NOTHING.test(tool)) return "reads";
  if (EDIT_TOOLS.includes(tool)) return "edits";
  return tool === "Bash" && !DETACHES.test(input) ? "runs" : "detaches";
}
