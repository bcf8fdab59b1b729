// Run by Gemini CLI and Copilot before a file tool. It denies a write into any of the folders that it is given.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { isInside, realPathSoFar as real } from "../../system/files/folders.ts";

const { cwd, tool_input, toolArgs } = JSON.parse(readFileSync(0, "utf8"));
const given = tool_input ?? toolArgs;
const input = typeof given === "string" && given.startsWith("{") ? JSON.parse(given) : given;
const patch = String(input.input ?? input.patch ?? input);
const patched = [...patch.matchAll(/^\*\*\* (?:\w+ File|Move to): (.+)/gm)].map((match) => match[1]?.trim());
const targets = [input.file_path, input.path, ...patched].filter((path) => typeof path === "string");

if (targets.some((path) => process.argv.slice(2).some((folder) => isInside(real(folder), real(resolve(cwd, path)))))) {
  const reason = "Denied: only rounds writes the workspace. Send a message instead.";
  console.log(
    JSON.stringify({ decision: "deny", reason, permissionDecision: "deny", permissionDecisionReason: reason }),
  );
}
